#pragma once

#include <array>
#include <vector>

#include "sinew/runtime/binding.hpp"

namespace sinew::runtime {

/// Clips at positions on a line or a plane, such as by speed and direction, which a parameter
/// mixes. It allocates when it is made. Copies are cheap, and any number of animators can share
/// one.
class BlendSpace {
public:
    struct Data;

    struct Point {
        BoundClip clip;
        Float2 position{0, 0};  ///< On a line, leave `y` at 0.
    };

    struct Weight {
        std::uint32_t point = 0;
        float weight = 0;
    };

    static constexpr std::size_t max_points = 128;

    BlendSpace() = default;

    /// Clips are kept in phase by the events that `cycle` names, in the order in which they recur.
    /// A clip that lacks them, such as an idle, plays at its own pace. If all do, they are kept in
    /// phase by their durations.
    ///
    /// It is empty if there are no points or too many, if a clip is empty or for another character
    /// than the first, or if two positions are the same or one is not finite.
    explicit BlendSpace(const std::vector<Point>& points,
                        const std::vector<std::string_view>& cycle = {"left_foot", "right_foot"});

    explicit operator bool() const { return data_ != nullptr; }

    /// The points around `parameter`, with weights that total 1 and of which it is the weighted
    /// mean. A parameter outside them all counts as the nearest position on their border.
    [[nodiscard]] std::array<Weight, 3> weights(Float2 parameter) const;

private:
    std::shared_ptr<const Data> data_;
};

}  // namespace sinew::runtime
