#pragma once

#include "runtime/mixer.hpp"

namespace sinew::runtime {

struct CrowdMixer::State {
    /// One number of each character.
    struct alignas(64) Row {
        float numbers[max_characters];
    };

    struct Part {
        Row x, y, z, w;
    };

    struct Affine {
        Row cells[4][3];  ///< By column and row.
    };

    State(const Asset& character, std::span<const float> node_mask);

    Mixer::State plan;  ///< The slots and places, and room for one character's pose.
    std::size_t count = 0;
    std::vector<Part> sums;             ///< For each place of a pose.
    std::vector<std::uint8_t> tracked;  ///< Likewise: whether the clip in hand has a track for it.
    std::vector<Affine> model;          ///< As `plan.model`.
    std::vector<float> morph_weights;   ///< One character's after another's.
};

/// Sets `model` and `morph_weights`. The clips that count are admitted.
void mix_crowd(CrowdMixer::State& state, std::span<const CrowdLayer> layers);

/// As `put_palette`, for one character after another.
void put_crowd_palettes(const CrowdMixer::State& state, std::span<const Joint> joints,
                        std::uint32_t slot, Matrix* palettes);

}  // namespace sinew::runtime
