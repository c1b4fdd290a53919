#include <algorithm>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/mmd/model.hpp"

namespace sinew::mmd {
namespace {

constexpr double bend_degrees = 45;
constexpr double negligible_mm = 0.01;

/// Where a vertex goes, from its rest, when only the second of its bones rotates.
struct SdefBend {
    Vec3 spherical;
    Vec3 rigid;  ///< If it followed that bone alone.
};

SdefBend bend_sdef(const SdefVertex& sdef, const Vec3& position, const Vec3& pivot,
                   const Quat& rotation) {
    const auto shift = [&](const Vec3& point) {
        return rotation * (point - pivot) + pivot - point;
    };
    const double share = 1 - sdef.weight;
    // The anchors are moved until their weighted mean is the centre, and then halfway to it.
    const Vec3 anchor = sdef.centre + (sdef.anchors[1] - sdef.anchors[0]) * (sdef.weight / 2);
    const Vec3 arm = position - sdef.centre;
    return {glm::slerp(no_rotation, rotation, share) * arm - arm + shift(anchor) * share,
            shift(position)};
}

/// Sets the weight by least squares over bends about each axis, and returns the largest error.
double fit_weight(SdefVertex& sdef, const Vec3& position, const Vec3& pivot) {
    std::array<SdefBend, 6> bends{};
    double along = 0;
    double whole = 0;
    for (int at = 0; at < 6; ++at) {
        const double angle = glm::radians(at < 3 ? bend_degrees : -bend_degrees);
        const SdefBend& bend = bends.at(at) =
            bend_sdef(sdef, position, pivot, glm::angleAxis(angle, Mat3(1.0)[at % 3]));
        along += glm::dot(bend.spherical, bend.rigid);
        whole += glm::dot(bend.rigid, bend.rigid);
    }
    if (whole > 1e-12) sdef.weight = 1 - std::clamp(along / whole, 0.0, 1.0);
    double error = 0;
    for (const SdefBend& bend : bends)
        error = std::max(error, glm::distance(bend.spherical, bend.rigid * (1 - sdef.weight)));
    return error;
}

}  // namespace

void fit_sdef(Model& model, Report& report) {
    const std::vector<Bone>& bones = model.rig.bones;
    double error = 0;
    for (SdefVertex sdef : model.sdef) {
        auto& [first, second] = sdef.bones;
        if (std::max(first, second) < bones.size() && first != second) {
            // The joint is at the lower bone, which is the child or else most likely the later.
            if (bones[first].parent == second ||
                (bones[second].parent != first && first > second)) {
                std::swap(first, second);
                std::swap(sdef.anchors[0], sdef.anchors[1]);
                sdef.weight = 1 - sdef.weight;
            }
            error = std::max(error, fit_weight(sdef, model.vertices[sdef.vertex].position,
                                               bones[second].position));
        }
        model.weights.push_back({sdef.vertex, {first, sdef.weight}});
        model.weights.push_back({sdef.vertex, {second, 1 - sdef.weight}});
    }
    const double error_mm = error * metres_per_unit * 1000;
    if (error_mm < negligible_mm) return;
    report.lose("mmd-sdef",
                fmt::format("fitted linear weights to the SDEF of {}: they miss by up to {:.2f} mm "
                            "where a joint bends {} degrees",
                            counted(model.sdef.size(), "point"), error_mm, bend_degrees));
}

}  // namespace sinew::mmd
