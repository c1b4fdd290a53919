#pragma once

#include <glm/gtc/type_ptr.hpp>

#include "sinew/pack/packing.hpp"
#include "sinew/runtime/animation.hpp"
#include "support/support.hpp"

/// What the tests of blending, root motion and the player share.
namespace sinew::test {

/// A character as a game holds it, compressed so finely that answers by hand still apply.
struct Playable {
    explicit Playable(const Character& character)
        : bytes(pack_character(character, report, 1e-6)), asset(*runtime::open(bytes).asset) {}
    Playable(const Playable&) = delete;

    Report report;
    Bytes bytes;
    const runtime::Asset& asset;
};

/// Starts as the stored pose, in arrays with no room to spare.
struct PoseArrays {
    explicit PoseArrays(const runtime::Asset& asset)
        : locals(asset.stored_locals.begin(), asset.stored_locals.end()),
          morph_weights(asset.stored_morph_weights.begin(), asset.stored_morph_weights.end()) {}
    runtime::Pose view() { return {locals, morph_weights}; }

    std::vector<runtime::Transform> locals;
    std::vector<float> morph_weights;
};

template <class Floats>
Vec3 xyz(const Floats& v) {
    return {v.x, v.y, v.z};
}

inline Mat4 matrix_from(const runtime::Matrix& matrix) {
    return Mat4(glm::make_mat4(&matrix.columns[0].x));
}

inline Mat4 matrix_from(const runtime::Transform& local) {
    const Quat rotation{local.rotation.w, xyz(local.rotation)};
    return Transform{xyz(local.translation), rotation, xyz(local.scale)}.matrix();
}

inline Mat4 matrix_from(const runtime::Motion& motion, const Vec3& up = {0, 1, 0}) {
    return Transform{xyz(motion.travel), glm::angleAxis(double{motion.turn}, up)}.matrix();
}

/// Moves node 0 evenly between two places.
inline Clip slide(const std::string& name, const Vec3& from, const Vec3& to, double seconds = 1) {
    return {name, 30, seconds, {{0, {Interpolation::linear, {0, seconds}, {from, to}}}}};
}

}  // namespace sinew::test
