#pragma once

#include "sinew/pose/pose.hpp"

// Making and changing whole tracks of nodes.
namespace sinew {

/// The times at which a clip is posed anew: its frames. Throws `Error` if they are too many.
std::vector<double> posing_times(const Clip& clip);

/// Gives `tracks` one for each node, and each of those a key.
void append_pose(std::vector<NodeTrack>& tracks, double time, const Pose& pose);

/// Takes one track for each node, and leaves out what stays at the stored value.
std::vector<NodeTrack> finish_tracks(const std::vector<Node>& nodes, std::vector<NodeTrack> tracks);

/// The clip's track for a node, which is added if there is none.
NodeTrack& track_for(Clip& clip, Index node);

/// Gives the nodes the transforms of `pose`. Each clip plays as before, since it gains a key for
/// what it left to the old stored pose.
void replace_stored_pose(Character& character, const Pose& pose);

/// The nearest transform with an even scale.
Transform similarity(const Mat4& matrix);

/// Makes each key `outer * key * inner`, but for the translation of `inner`. Both have even scales.
/// `stored` stands in for a rotation or a scale with no keys.
void transform_track(NodeTrack& track, const Transform& stored, const Transform& outer,
                     const Transform& inner = {});

}  // namespace sinew
