#pragma once

#include "sinew/runtime/animator.hpp"

namespace sinew::test {

/// For files that may be forged: binds the library's first clips by name and by retargeting, and
/// plays them through every kind of layer and transition. Returns whether any played.
inline bool animate_every_way(const runtime::Asset& character, const runtime::Asset& library) {
    using namespace runtime;
    Animator animator(character, {0});
    const std::vector<float> mask(character.parents.size(), 0.5F);
    for (const LayerMode mode : {LayerMode::additive, LayerMode::model_space})
        animator.add_layer({mode, mask});
    bool has_played = false;
    for (const auto retarget : {runtime::Retarget::never, runtime::Retarget::always}) {
        const Binding binding(character, library, {retarget});
        std::vector<BlendSpace::Point> points;
        for (std::uint32_t at = 0; at < std::min<std::size_t>(library.clips.size(), 3); ++at) {
            points.push_back(
                {binding.bind(library.clips[at]), {at == 1 ? 1.0F : 0, at == 2 ? 1.0F : 0}});
            has_played |= animator.play(at, points.back().clip, {0.5F, Transition::inertialized});
        }
        animator.advance(0.3F);
        animator.set_parameter(0, {0.3F, 0.3F});
        animator.play(0, BlendSpace(points), {.fade_seconds = 1});
        for (const float seconds : {0.7F, -2.0F}) {
            animator.advance(seconds);
            while (animator.next_event()) {
            }
        }
    }
    return has_played;
}

}  // namespace sinew::test
