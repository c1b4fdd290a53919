#pragma once

#include <cstring>

#include "animation/rest_fit.hpp"
#include "playing.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/runtime/math.hpp"
#include "sinew/runtime/pose_buffer.hpp"

/// What the tests of IK and springs share.
namespace sinew::test {

inline runtime::Float3 float3_of(const Vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Nodes at these offsets, each the child of the one before.
inline Character node_chain(const std::vector<Vec3>& offsets) {
    Character character;
    for (const Vec3& offset : offsets) {
        const auto index = static_cast<Index>(character.nodes.size());
        character.nodes.push_back(
            {"n" + std::to_string(index), index == 0 ? no_index : index - 1, {offset}});
    }
    return character;
}

/// A pose for a solver to change, which the exact evaluator then judges.
struct SolverRig : Playable {
    explicit SolverRig(const Character& source)
        : Playable(source), character(source), pose(asset), model(asset.parents.size()) {
        restore();
    }

    void restore() {
        runtime::stored_pose(asset, pose);
        update();
    }

    void update() { runtime::local_to_model(asset, pose.locals, model); }

    /// Gives the asset another space, and leaves its numbers as they are.
    void relabel(const runtime::Space& space) {
        std::memcpy(bytes.data() + offsetof(runtime::Asset, space), &space, sizeof space);
    }

    /// From the locals alone.
    [[nodiscard]] Mat4 exact(Index node) const {
        Pose posed;
        for (const auto& [translation, rotation, scale] : pose.locals)
            posed.locals.push_back({xyz(translation), {rotation.w, xyz(rotation)}, xyz(scale)});
        return world_matrices(character, posed)[node];
    }

    [[nodiscard]] Vec3 place(Index node) const { return exact(node)[3]; }

    /// Whether every model matrix is finite and follows from the locals.
    [[nodiscard]] bool is_consistent(double tolerance = 1e-4) const {
        for (Index node = 0; node < model.size(); ++node) {
            const Mat4 gap = matrix_from(model[node]) - exact(node);
            for (int column = 0; column < 4; ++column)
                if (!(glm::length(gap[column]) <= tolerance)) return false;
        }
        return true;
    }

    [[nodiscard]] bool is_stored() const {
        return std::ranges::equal(std::as_bytes(std::span(pose.locals)),
                                  std::as_bytes(asset.stored_locals.span()));
    }

    Character character;
    runtime::PoseBuffer pose;
    std::vector<runtime::Matrix> model;
};

}  // namespace sinew::test
