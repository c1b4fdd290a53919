#pragma once

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

/// How the rest poses of two skeletons compare, and what that asks of keys that go from one to
/// the other. `counterparts` has, for each node of the source, the target's or `no_index`.
class RestFit {
public:
    RestFit(const Character& source, const Character& target, std::span<const Index> counterparts);

    /// The length of the target's bones over the source's.
    [[nodiscard]] double size_ratio() const;

    /// Warns of differences in proportion and in rest pose.
    void report(Report& report) const;

    /// Rewrites a track of the source for its counterpart's axes and parent.
    void adapt(NodeTrack& track) const;

private:
    [[nodiscard]] bool has_same_parent(Index node) const;
    [[nodiscard]] bool has_bone(Index node) const;
    /// From the node's parent to it: in the parent's space, or in the world's.
    [[nodiscard]] std::pair<Vec3, Vec3> bones_of(Index node, bool in_world) const;
    [[nodiscard]] double mismatch(bool in_world) const;

    const std::vector<Node>& source_;
    const std::vector<Node>& target_;
    std::span<const Index> counterparts_;
    std::vector<Mat4> source_world_;
    std::vector<Mat4> target_world_;
    /// Whether both stand alike in the world but with other axes in their joints, as a BVH and the
    /// FBX of one rig do. Otherwise they are taken to share axes, and perhaps not their pose.
    bool has_other_axes_ = false;
};

}  // namespace sinew
