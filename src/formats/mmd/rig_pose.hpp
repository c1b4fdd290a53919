#pragma once

#include <span>

#include "base/budget.hpp"
#include "formats/mmd/rig.hpp"

namespace sinew::mmd {

/// What a motion's keys say on one frame.
struct Controls {
    explicit Controls(const Rig& rig)
        : bones(rig.bones.size()), morphs(rig.morphs.size()), ik_is_on(rig.bones.size(), true) {}

    std::vector<BoneMove> bones;
    std::vector<double> morphs;
    std::vector<bool> ik_is_on;  ///< By the goal's bone.
};

/// A rig, posed as MMD does it but for physics. Its work spends from the budget.
class RigPose {
public:
    RigPose(const Rig& rig, const Controls& controls, Budget& budget);

    [[nodiscard]] BoneMove bone(Index bone) const {
        return {moves_[bone].translation, ik_rotations_[bone] * moves_[bone].rotation};
    }
    /// With what groups and flips gave it.
    [[nodiscard]] double morph(Index morph) const { return weights_[morph]; }

private:
    void spend(std::size_t operations);
    void pass_on_weights();
    void apply(const Append& append);
    void apply(const IkChain& chain);

    /// From a root down to `bone`.
    [[nodiscard]] std::vector<Index> path_to(Index bone) const;
    /// For each bone of the path from `first` on, its transform in the model's space. `world` has
    /// the identity in front, so that `world[n]` is the parent of `path[n]`.
    void update_world(std::span<const Index> path, std::size_t first, std::vector<BoneMove>& world);
    BoneMove world_of(Index bone);

    const Rig& rig_;
    Budget& budget_;
    std::vector<BoneMove> moves_;     ///< By keys, morphs and appends.
    std::vector<Quat> ik_rotations_;  ///< These act after those.
    std::vector<double> weights_;
};

}  // namespace sinew::mmd
