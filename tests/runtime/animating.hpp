#pragma once

#include <map>

#include "posing.hpp"
#include "sinew/runtime/animator.hpp"

/// What the tests of the animator share.
namespace sinew::test {

/// A chain of three nodes, each a metre along X from the last, with these clips.
struct AnimatedChain : Playable {
    explicit AnimatedChain(std::vector<Clip> clips, const runtime::Root& root = {})
        : Playable([&] {
              Character character = node_chain({{0, 0, 0}, {1, 0, 0}, {1, 0, 0}});
              character.clips = std::move(clips);
              return character;
          }()),
          animator(asset, root) {}

    [[nodiscard]] runtime::BoundClip operator[](std::string_view name) const {
        return runtime::Binding(asset).bind(name);
    }

    [[nodiscard]] Vec3 place(Index node) { return xyz(animator.model()[node].columns[3]); }

    /// About Z, in model space.
    [[nodiscard]] double degrees(Index node) {
        const runtime::Float4& axis = animator.model()[node].columns[0];
        return glm::degrees(std::atan2(double{axis.y}, double{axis.x}));
    }

    /// Advances, and gives the names of the events that were passed, run together.
    std::string step(float seconds) {
        animator.advance(seconds);
        std::string names;
        while (const auto played = animator.next_event()) names += played->event->name.view();
        return names;
    }

    runtime::Animator animator;
};

/// Rotates each of these nodes evenly about Z, between two angles in degrees, over a second.
inline Clip swing(const std::string& name, const std::map<Index, Vec2>& angles) {
    Clip clip{name, 30, 1};
    for (const auto& [node, ends] : angles) {
        clip.node_tracks.push_back(
            {node,
             {},
             {Interpolation::linear, {0, 1}, {turn(ends.x, {0, 0, 1}), turn(ends.y, {0, 0, 1})}}});
    }
    return clip;
}

inline Clip marked(Clip clip, std::vector<ClipEvent> events) {
    clip.events = std::move(events);
    return clip;
}

}  // namespace sinew::test
