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

/// A matrix as its translation, the lengths of its axes, and their directions.
struct MatrixParts {
    explicit MatrixParts(const GfMatrix4d& matrix)
        : translation(matrix.ExtractTranslation()), axes(matrix.ExtractRotationMatrix()) {
        for (int row = 0; row < 3; ++row) {
            scale[row] = axes.GetRow(row).GetLength();
            axes.SetRow(row, axes.GetRow(row).GetNormalized());
        }
    }

    pxr::GfVec3d translation;
    pxr::GfVec3d scale{0};
    pxr::GfMatrix3d axes;
};

/// Whether each part is halfway in `middle`, over so many time codes. It often is not: OpenUSD
/// interpolates Euler angles, and a matrix element by element, and operations swing round pivots.
bool is_halfway(const MatrixParts& from, const MatrixParts& middle, const MatrixParts& to,
                double codes) {
    constexpr double tolerance = 4e-4;
    // An arc that is this flat strays from its chord by the tolerance times its radius.
    const double flatness = std::sqrt(tolerance / 8) / std::max(codes, 1.0);
    const auto error = [&](auto part) {
        return (middle.*part - (from.*part + to.*part) / 2).GetLength();
    };
    if (error(&MatrixParts::translation) >
            flatness * (to.translation - from.translation).GetLength() +
                1e-6 * middle.translation.GetLength() ||
        error(&MatrixParts::scale) > tolerance * middle.scale.GetLength())
        return false;
    if (from.axes == middle.axes && middle.axes == to.axes) return true;
    return pxr::GfIsClose(middle.axes * from.axes.GetInverse() * middle.axes, to.axes,
                          2 * tolerance);
}

/// Adds a sample at `time`, and those that the way from the last one needs.
void reach(SampledTransform& transform, const Operations& operations, double time, int halvings) {
    constexpr double shortest = 1e-3;
    const GfMatrix4d matrix = matrix_at(operations, time);
    if (halvings > 0 && !transform.samples.empty()) {
        const auto& [last_time, last] = *transform.samples.rbegin();
        const double middle = (last_time + time) / 2;
        if (time - last_time > shortest &&
            !is_halfway(MatrixParts(last), MatrixParts(matrix_at(operations, middle)),
                        MatrixParts(matrix), time - last_time)) {
            reach(transform, operations, middle, halvings - 1);
            reach(transform, operations, time, halvings - 1);
            return;
        }
    }
    transform.samples[time] = matrix;
}

/// Whole turns, or the waves of a spline, would pass unseen in one step from key to key.
double steps_between(const Operations& operations, double from, double to) {
    constexpr double most_steps = 1000;
    double degrees = 0;
    for (const pxr::UsdGeomXformOp& operation : operations) {
        if (operation.GetAttr().HasSpline()) return std::min(most_steps, std::ceil(to - from));
        if (operation.GetName().GetString().find(":rotate") == std::string::npos) continue;
        const auto angles_at = [&](double time) {
            pxr::VtValue value;
            operation.Get(&value, time);
            if (value.CanCast<double>())
                return pxr::GfVec3d(value.Cast<double>().Get<double>(), 0, 0);
            return value.Cast<pxr::GfVec3d>().GetWithDefault(pxr::GfVec3d(0));
        };
        degrees += (angles_at(to) - angles_at(from)).GetLength();
    }
    return std::min(most_steps, std::ceil(degrees / 45));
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
    constexpr int most_halvings = 8;
    SampledTransform transform;
    for (const double time : key_times(operations, stage)) {
        const double last = transform.samples.empty() ? time : transform.samples.rbegin()->first;
        const double steps = steps_between(operations, last, time);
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
