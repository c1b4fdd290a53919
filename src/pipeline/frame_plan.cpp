#include "pipeline/frame_plan.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "io/gif.hpp"

namespace sinew {
namespace {

constexpr std::int64_t usual_delay = 4;

/// Exporters bake still channels with noise in the last digits of a float.
constexpr double noise = 1e-6;

template <class Value>
double distance(const Value& a, const Value& b) {
    return glm::length(a - b);
}

double distance(const Quat& a, const Quat& b) {
    return std::min(glm::length(a - b), glm::length(a + b));
}

template <class Value>
bool changes(const Keys<Value>& keys) {
    const auto differs = [&](const Value& value) {
        return distance(value, keys.values[0]) > noise;
    };
    const auto slopes = [](const Value& slope) { return glm::length(slope) > noise; };
    return keys.times.size() > 1 &&
           (std::any_of(keys.values.begin(), keys.values.end(), differs) ||
            std::any_of(keys.in_slopes.begin(), keys.in_slopes.end(), slopes) ||
            std::any_of(keys.out_slopes.begin(), keys.out_slopes.end(), slopes));
}

}  // namespace

bool moves(const Clip& clip) {
    const auto node_moves = [](const NodeTrack& track) {
        return changes(track.translation) || changes(track.rotation) || changes(track.scale);
    };
    const auto morph_moves = [](const MorphTrack& track) { return changes(track.weight); };
    return clip.duration > 0 &&
           (std::any_of(clip.node_tracks.begin(), clip.node_tracks.end(), node_moves) ||
            std::any_of(clip.morph_tracks.begin(), clip.morph_tracks.end(), morph_moves));
}

FramePlan plan_frames(double seconds, std::size_t most_frames) {
    const auto most = static_cast<std::int64_t>(most_frames);
    const auto longest = static_cast<double>(most * longest_gif_delay);
    const std::int64_t total =
        std::llround(std::clamp(seconds * 100, double{shortest_gif_delay}, longest));
    const std::int64_t wanted = (total + usual_delay - 1) / usual_delay;
    const std::int64_t count = std::min(wanted, most);

    FramePlan plan{.thinned = count<wanted, .hurried = seconds * 100> longest};
    for (std::int64_t frame = 0; frame < count; ++frame) {
        const std::int64_t start = frame * total / count;
        plan.delays.push_back(static_cast<int>((frame + 1) * total / count - start));
        plan.phases.push_back(static_cast<double>(start) / static_cast<double>(total));
    }
    return plan;
}

}  // namespace sinew
