#pragma once

#include <vector>

#include "runtime/bound_clip.hpp"
#include "sinew/runtime/mixer.hpp"
#include "sinew/runtime/pose_buffer.hpp"

/// A mixer gives a *slot* to each node that a clip has moved, and to its ancestors. Any other node
/// is at a constant offset from one of those, which is folded into the inverse bind matrices.
namespace sinew::runtime {

/// Vectors and quaternions, aligned and with room for the widest SIMD vectors to run over.
class PartArray {
public:
    static constexpr std::size_t group_size = 16;

    explicit PartArray(std::size_t count) : groups_(count / group_size + 1) {}

    [[nodiscard]] Float4* data() { return reinterpret_cast<Float4*>(groups_.data()); }

private:
    struct alignas(64) Group {
        Float4 parts[group_size];
    };

    std::vector<Group> groups_;
};

struct Mixer::State {
    /// Layers are sampled this many at a time.
    static constexpr std::size_t batch = 4;

    struct Anchor {
        Matrix offset;       ///< From the node's space to the slot's.
        std::uint32_t slot;  ///< Into `model`.
        bool owns_slot;
    };

    /// Of one mesh, or of several that were bound alike.
    struct Palette {
        const Mesh* mesh;
        std::vector<Joint> joints;   ///< The mesh's, with slots for nodes.
        std::vector<Matrix> shared;  ///< If several meshes have it, it is worked out once, here.
    };

    State(const Asset& character, std::span<const float> node_mask);

    /// Makes sure that what the clip moves has a place in a pose.
    void admit(const BoundClip::Data& clip);

    /// The clips that count are admitted, and `total` is their weight.
    void mix(std::span<const ClipLayer> layers, float total);

    /// Over `stored`: what a clip that is not retargeted sets without a track.
    void put_constants(const BoundClip::Data& clip, Float4* pose) const {
        for (const auto* constants : {&clip.map->differences, &clip.constants}) {
            for (const auto& [value, target] : *constants) pose[places[target]] = value;
        }
    }

    /// Over `stored`, by way of a whole pose, which serves for any clip.
    void sample_whole(const ClipLayer& layer, Float4* pose);

    const Asset* asset;
    TargetSet unmasked;
    TargetSet moved;
    std::vector<Anchor> anchors;  ///< For each node.

    std::vector<std::uint32_t> parents;  ///< For each slot.
    std::size_t stride = 0;              ///< The slots, rounded up to whole groups.
    PartArray vectors;  ///< The slots' translations and, `stride` further on, their scales.

    /// A *pose* here is `stride` rotations, then the translations and scales that move, then the
    /// morph weights. One more place, at `pose_size`, takes the values that are not wanted.
    std::size_t pose_size = 0;
    std::vector<std::uint32_t> places;          ///< For each target, where it is in a pose.
    std::vector<std::uint32_t> moving_vectors;  ///< Where those of a pose go in `vectors`.
    PartArray stored;

    std::vector<Palette> palettes;
    std::vector<std::uint32_t> palette_of;  ///< For each mesh.

    std::vector<PartArray> poses;  ///< For each layer of a batch.
    PoseBuffer whole;
    std::vector<Matrix> model;  ///< For each slot. The last is the identity, for nodes under none.
    std::vector<float> morph_weights;

private:
    void find_palettes();
    void assign_slots();
    void place_targets();
    void anchor_palettes();
};

/// Sets `model` and `morph_weights`.
void mix_slots(Mixer::State& state, std::span<const ClipLayer> layers, float total);

}  // namespace sinew::runtime
