#pragma once

#include <algorithm>

#include <glm/gtc/type_ptr.hpp>

#include "sinew/pack/packing.hpp"
#include "sinew/runtime/player.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/support.hpp"

/// What the tests of blending, root motion and the player share.
namespace sinew::test {

/// A character as a game holds it, compressed so finely that answers by hand still apply.
struct Playable {
    explicit Playable(const Character& character, double tolerance = 1e-6)
        : bytes(pack_character(character, report, tolerance)), asset(*runtime::open(bytes).asset) {}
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

/// An object, so that argument-dependent lookup does not prefer `runtime::xyz`.
inline constexpr auto xyz = [](const auto& v) { return Vec3(v.x, v.y, v.z); };

/// Skins every instance of an asset.
class Skins {
public:
    explicit Skins(const runtime::Asset& asset) : asset_(asset) {
        for (const runtime::Instance& instance : asset.instances) {
            const runtime::Mesh& mesh = asset.meshes[instance.mesh];
            parts_.push_back({runtime::Skinner(mesh)});
            parts_.back().positions.resize(mesh.positions.size());
            parts_.back().normals.resize(mesh.normals.size());
            parts_.back().tangents.resize(mesh.tangents.size());
        }
    }

    bool update(runtime::ConstPose pose, std::span<const runtime::Matrix> model) {
        const runtime::Instance* instance = asset_.instances.begin();
        return std::ranges::all_of(parts_, [&](Part& part) {
            return part.skinner.pose(model, instance++->node, pose.morph_weights) &&
                   part.skinner.skin({part.positions, part.normals, part.tangents});
        });
    }

    /// As `posed_points` orders them.
    [[nodiscard]] std::vector<Vec3> points() const {
        std::vector<Vec3> all;
        for (std::size_t at = 0; at < parts_.size(); ++at) {
            const auto& point_of = asset_.meshes[asset_.instances[at].mesh].points;
            const std::size_t first = all.size();
            all.resize(first + std::ranges::max(point_of) + 1);
            for (std::size_t vertex = 0; vertex < point_of.size(); ++vertex)
                all[first + point_of[vertex]] = xyz(parts_[at].positions[vertex]);
        }
        return all;
    }

private:
    struct Part {
        runtime::Skinner skinner;
        std::vector<runtime::Float3> positions;
        std::vector<runtime::Float3> normals;
        std::vector<runtime::Float4> tangents;
    };

    const runtime::Asset& asset_;
    std::vector<Part> parts_;
};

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
