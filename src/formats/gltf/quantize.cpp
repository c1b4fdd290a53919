#include "formats/gltf/quantize.hpp"

#include <fmt/format.h>

#include "animation/clip_time.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "edit/space.hpp"
#include "formats/gltf/filters.hpp"
#include "pose/clip_queries.hpp"

namespace sinew::gltf {
namespace {

/// Of the tolerance: for the decimal digits of nodes, and for single precision.
constexpr double reserved_share = 0.03;

/// Of a model's size. A tolerance beyond it would leave little of a tiny model.
constexpr double coarsest_share = 0.005;

/// Halving a number's error costs a bit, so the sum of bits is least when each part's share of the
/// tolerance is its share of the numbers.
double share_for_meshes(const Character& character) {
    double of_meshes = 1;
    for (const Mesh& mesh : character.meshes)
        of_meshes += static_cast<double>(mesh.points.size() * (mesh.skin ? 2 : 1));
    double of_clips = 0;
    for (const Clip& clip : character.clips) {
        for_each_keys(clip, [&](const auto& keys) {
            if (changes(keys)) of_clips += static_cast<double>(keys.times.size());
        });
    }

    return std::clamp(of_meshes / (of_meshes + of_clips), 0.2, 0.9);
}

/// A step is a texel of an image 4096 wide, however much a texture's transform enlarges it. With no
/// texture there is no texel to keep.
int choose_uv_exponent(const Character& character) {
    double scale = 0.25;
    for (const Material& material : character.materials) {
        for (const Texture& texture : material.textures)
            scale =
                std::max({scale, 1.0, std::abs(texture.uv_scale.x), std::abs(texture.uv_scale.y)});
    }
    return exponent_below(1 / (4096 * scale));
}

}  // namespace

Quantized quantize_character(const Character& source, Arrangement& arrangement, double tolerance,
                             Report& report) {
    Quantized result{source};
    auto& [character, precision] = result;
    for (std::size_t mesh = 0; mesh < character.meshes.size(); ++mesh) {
        if (const auto& binding = arrangement.bindings[mesh]; binding && binding->bake != Mat4(1.0))
            transform_mesh(character.meshes[mesh], binding->bake);
    }
    const Sensitivity sensitivity =
        measure_sensitivity(source, character.meshes, arrangement, report);
    if (!(tolerance > sensitivity.reach * std::numeric_limits<float>::epsilon())) {
        report.warn("tolerance-too-fine",
                    fmt::format("glTF's single precision may not hold a tolerance of {:.3g} mm at "
                                "{:.3g} m from the origin",
                                tolerance * 1000, sensitivity.reach));
    }

    pack::Shells shells = pack::make_shells(source, 1, true);
    const double size = pack::surface_size(source);
    const double allowed = size > 0 ? std::min(tolerance, coarsest_share * size) : tolerance;
    // Normals follow the joints, so a small model's may rotate no further than a large one's.
    if (allowed > 0) shells.joint_radius = shells.socket_radius * allowed / tolerance;

    const double budget = allowed * (1 - reserved_share);
    const double spent = quantize_meshes(source, character.meshes, arrangement, sensitivity,
                                         budget * share_for_meshes(source));
    for (std::optional<Binding>& binding : arrangement.bindings) {
        if (binding) binding->bake = Mat4(1.0);
    }

    precision.rotation_bits.resize(source.clips.size());
    Progress progress(report, "compressing clips", source.clips.size());
    parallel_for(source.clips.size(), [&](std::size_t at) {
        QuantizedClip made =
            quantize_clip(source, shells, source.clips[at], budget - spent, report);
        character.clips[at] = std::move(made.clip);
        precision.rotation_bits[at] = std::move(made.rotation_bits);
        progress.step();
    });

    precision.uv_exponent = choose_uv_exponent(source);
    const double steps = 10 * sensitivity.reach / (reserved_share * allowed);
    precision.node_digits =
        steps < 1e15 ? static_cast<int>(std::log10(std::max(steps, 1e6))) + 1 : 16;
    return result;
}

}  // namespace sinew::gltf
