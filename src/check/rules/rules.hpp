#pragma once

#include <functional>

#include "check/rules/context.hpp"

/// A rule is a function from a context to its faults. A fault carries its own repair, so `fix`
/// mends exactly what `check` reports.
namespace sinew::rules {

struct Repair {
    std::string description;
    /// Returns how far the surface moved, in metres. It keeps no reference to the context, and
    /// stays right after the other repairs from the same call of its rule.
    std::function<double(Character&)> apply;
    bool is_guess = false;  ///< Made only on request, even if the rule's other repairs are safe.
};

struct Fault {
    FindingSeverity severity = FindingSeverity::note;
    std::string message;
    std::size_t count = 1;
    FindingPlace place;
    std::optional<double> effect;  ///< Metres.
    std::optional<Repair> repair;
};

using Faults = std::vector<Fault>;
using enum FindingSeverity;

/// What an entry of the reading report counts as.
inline FindingSeverity severity_of(const Report::Entry& entry) {
    if (entry.is_loss) return error;
    return entry.severity == Severity::warning ? warning : note;
}

// Each of these examines one skinned mesh.
std::optional<Fault> negative_weight(const CheckContext& context, Index mesh);
std::optional<Fault> weight_sum(const CheckContext& context, Index mesh);
std::optional<Fault> unweighted(const CheckContext& context, Index mesh);
std::optional<Fault> influences(const CheckContext& context, Index mesh);
std::optional<Fault> stray_weight(const CheckContext& context, Index mesh);
std::optional<Fault> seam_tear(const CheckContext& context, Index mesh);

// One mesh.
std::optional<Fault> inside_out(const CheckContext& context, Index mesh);
std::optional<Fault> degenerate(const CheckContext& context, Index mesh);
std::optional<Fault> uv_overlap(const CheckContext& context, Index mesh);

// One clip.
std::optional<Fault> dead_frames(const CheckContext& context, Index clip);
std::optional<Fault> rotation_flip(const CheckContext& context, Index clip);
std::optional<Fault> loop_gap(const CheckContext& context, Index clip);

// The whole character.
Faults bind_mismatch(const CheckContext& context);
Faults unbound_limb(const CheckContext& context);
Faults shear(const CheckContext& context);
Faults scale(const CheckContext& context);
Faults up_axis(const CheckContext& context);
Faults vrm_facing(const CheckContext& context);
Faults mirrored(const CheckContext& context);
Faults orphan_track(const CheckContext& context);
Faults duplicate_name(const CheckContext& context);
Faults unused_joint(const CheckContext& context);
Faults missing_texture(const CheckContext& context);

}  // namespace sinew::rules
