#include "transforms.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <pxr/base/ts/spline.h>

namespace sinew::usd {
namespace {

using Operations = std::vector<pxr::UsdGeomXformOp>;
using pxr::GfMatrix4d;

GfMatrix4d matrix_at(const Operations& operations, pxr::UsdTimeCode time) {
    GfMatrix4d matrix(1.0);
    pxr::UsdGeomXformable::GetLocalTransformation(&matrix, operations, time);
    return matrix;
}

/// Whether `middle` is halfway on an even way from one matrix to another. Between samples, OpenUSD
/// interpolates Euler angles, and a matrix element by element, so it often is not.
bool is_halfway(const GfMatrix4d& from, const GfMatrix4d& middle, const GfMatrix4d& to) {
    constexpr double tolerance = 5e-4;
    if (from == middle && middle == to) return true;
    const pxr::GfVec3d start = from.ExtractTranslation();
    const pxr::GfVec3d end = to.ExtractTranslation();
    if ((middle.ExtractTranslation() - (start + end) / 2).GetLength() >
        tolerance * (end - start).GetLength() + 1e-7 * start.GetLength())
        return false;
    const GfMatrix4d twice = middle * from.GetInverse() * middle;
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int row) {
        return (twice.GetRow3(row) - to.GetRow3(row)).GetLength() <=
               2 * tolerance * to.GetRow3(row).GetLength();
    });
}

/// Adds a sample at `time`, and those that the way from the last one needs.
void reach(SampledTransform& transform, const Operations& operations, double time, int halvings) {
    const GfMatrix4d matrix = matrix_at(operations, time);
    if (halvings > 0 && !transform.samples.empty()) {
        const auto& [last_time, last] = *transform.samples.rbegin();
        const double middle = (last_time + time) / 2;
        if (!is_halfway(last, matrix_at(operations, middle), matrix)) {
            reach(transform, operations, middle, halvings - 1);
            reach(transform, operations, time, halvings - 1);
            return;
        }
    }
    transform.samples[time] = matrix;
}

std::set<double> key_times(const Operations& operations, const pxr::UsdStage& stage) {
    std::vector<double> sampled;
    pxr::UsdGeomXformable::GetTimeSamples(operations, &sampled);
    std::set<double> times(sampled.begin(), sampled.end());
    for (const pxr::UsdGeomXformOp& operation : operations) {
        if (!operation.GetAttr().HasSpline()) continue;
        for (const pxr::TsKnot& knot : operation.GetAttr().GetSpline().GetKnots())
            times.insert(knot.GetTime());
        // A spline may go on past its knots.
        times.insert({stage.GetStartTimeCode(), stage.GetEndTimeCode()});
    }
    return times;
}

}  // namespace

SampledTransform sample_transform(const Operations& operations, const pxr::UsdStage& stage) {
    constexpr int most_halvings = 6;
    constexpr double most_steps = 1000;
    SampledTransform transform;
    for (const double time : key_times(operations, stage)) {
        // Whole turns would pass between two keys unseen, so the time codes between are sampled.
        const double last = transform.samples.empty() ? time : transform.samples.rbegin()->first;
        const double steps = std::min(most_steps, std::round(time - last));
        for (int step = 1; step < steps; ++step)
            reach(transform, operations, last + (time - last) * step / steps, most_halvings);
        reach(transform, operations, time, most_halvings);
    }
    // Exporters give an animated operation no default, and the identity is no pose to store.
    const bool has_defaults = std::ranges::all_of(operations, [](const auto& operation) {
        pxr::VtValue value;
        return operation.GetAttr().Get(&value);
    });
    transform.stored = matrix_at(operations, has_defaults || !stage.HasAuthoredTimeCodeRange()
                                                 ? pxr::UsdTimeCode::Default()
                                                 : stage.GetStartTimeCode());
    return transform;
}

}  // namespace sinew::usd
