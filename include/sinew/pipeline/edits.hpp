#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"
#include "sinew/model/space.hpp"

namespace sinew {

/// A part of a timeline that becomes a clip.
struct ClipRange {
    std::string name;
    double start = 0;  ///< From the start of the timeline. Both ends are in the clip.
    double end = 0;
    bool in_seconds = false;  ///< Otherwise in frames.
};

struct ClipRename {
    std::string clip;  ///< A name, or else a number from 0.
    std::string name;
};

/// An event for each clip that `clip` gives.
struct EventRequest {
    std::string clip;
    std::string name;
    double time = 0;          ///< From the clip's start.
    bool in_seconds = false;  ///< Otherwise in frames.
};

/// What becomes of the root's travel over the ground. Its height stays in the pose.
enum class RootMotion {
    keep,
    strip,   ///< The character moves on the spot.
    ground,  ///< A new node above the skeleton, `root_motion`, makes the journey.
};

/// Changes to meshes, clips and skeleton. docs/guide/clips.md gives the order in which they are
/// made.
struct Edits {
    std::vector<ClipRange> ranges;  ///< These replace the clip, of which there must be one.
    std::vector<ClipRename> renames;
    bool trim = false;  ///< Drops the frames at either end in which nothing moves.
    RootMotion root_motion = RootMotion::keep;
    std::string root;                      ///< The node that travels. If empty, it is found.
    bool prune_joints = false;             ///< Removes the nodes that move no mesh.
    std::vector<std::string> kept_joints;  ///< Spared from that. `*` stands for any letters.
    std::optional<double> rate;            ///< Resamples at this many frames a second.
    /// Leaves out the keys without which the surface stays within this many metres.
    std::optional<double> thin;
    bool drop_meshes = false;
    /// Removes a rig's controls and helper chains, as `prune_joints` would, but keeps whole the
    /// skeletons that move a mesh. It spares `kept_joints` too.
    bool drop_controls = false;
    /// By the name of a mesh or of its node, in which `*` stands for any letters. None keeps all.
    std::vector<std::string> meshes;
    std::vector<std::string> dropped_meshes;

    // These give clips by name, number or pattern.
    /// Swaps left and right: in a copy with the new name or, with none, in the clip itself.
    std::vector<ClipRename> mirrors;
    std::vector<std::string> plant_feet;   ///< Removes a humanoid's foot slide.
    std::vector<std::string> loops;        ///< Closes the gap, and sets `Clip::loops`.
    std::vector<std::string> foot_events;  ///< Adds `left_foot` and `right_foot` events.
    std::vector<EventRequest> events;
    bool root_turn = false;  ///< `root_motion` takes the turning about the vertical too.
    /// Finds the humanoid roles and keeps them in `Character::stated_roles`. A `.sinew` of such a
    /// character has the table by which the runtime retargets.
    bool humanoid = false;
};

/// Throws `Error` with `ErrorCode::usage` at an unknown name or a value out of range, and may have
/// made the earlier edits by then.
void apply_edits(Character& character, const Edits& edits, Report& report);

/// Takes points, normals, winding, morphs, binds and keys from Sinew's space to another, for an
/// engine that uses the character directly. Everything else in Sinew expects its own space, so to
/// write a file use `WriteOptions::space`. Throws `Error` if the request contradicts itself.
void convert_space(Character& character, const SpaceRequest& space);

/// Puts that level of detail, or a mesh's last, in place of each mesh, and removes the others.
/// Level 0 is the full mesh.
void keep_level(Character& character, unsigned level);

}  // namespace sinew
