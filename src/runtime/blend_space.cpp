#include "runtime/blend_space.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::runtime {

BlendSpace::BlendSpace(const std::vector<Point>& points,
                       const std::vector<std::string_view>& cycle) {
    if (points.empty() || points.size() > max_points) return;
    std::vector<Float2> places;
    for (const Point& point : points) {
        const auto is_there = [&](const Float2& other) {
            return other.x == point.position.x && other.y == point.position.y;
        };
        if (!point.clip || point.clip.character() != points[0].clip.character() ||
            !std::isfinite(point.position.x) || !std::isfinite(point.position.y) ||
            std::ranges::any_of(places, is_there))
            return;
        places.push_back(point.position);
    }

    Data data{Triangulation(places)};
    for (const Point& point : points) {
        data.clips.push_back(point.clip);
        if (!data.phases.emplace_back(point.clip, cycle).markers.empty())
            data.cycle_length = cycle.size();
    }
    for (std::size_t at = 0; at < points.size() && data.cycle_length == 0; ++at)
        data.phases[at] = PhaseMap(data.clips[at], {});
    data_ = std::make_shared<const Data>(std::move(data));
}

std::array<BlendSpace::Weight, 3> BlendSpace::weights(Float2 parameter) const {
    return data_ ? data_->triangulation.weights(parameter) : std::array<Weight, 3>();
}

}  // namespace sinew::runtime
