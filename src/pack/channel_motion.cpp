#include "pack/channel_motion.hpp"

#include "pack/grid.hpp"

namespace sinew::pack {

ChannelMotion survey_motion(const ErrorMetric& metric, const Timeline& timeline, std::size_t index,
                            double tolerance) {
    // Of the tolerance, for all the channels along a chain that are taken to stand still.
    constexpr double still_share = 0.12;
    const Channel& channel = metric.channels()[index];
    std::vector<Value> values;
    values.reserve(timeline.checks.size());
    for (const Check& check : timeline.checks)
        values.push_back(metric.value_at(index, check.source));
    const KeySpace space(channel, values);
    ChannelMotion motion{.largest = glm::max(-space.range().low, space.range().high)};
    for (const Value& constant : {channel.stored, space.middle()}) {
        double drift = 0;
        if (std::ranges::all_of(values, [&](const Value& value) {
                drift = std::max(drift, channel.distance(value, constant));
                return drift <= still_share * tolerance / channel.chain_length;
            }))
            return {true, constant, drift};
    }
    const std::vector<Index>& moments = timeline.moments;
    const auto intervals = static_cast<double>(moments.size() - 1);
    Vec3 earlier(0);
    for (std::size_t at = 1; at < moments.size(); ++at) {
        const Vec3 change =
            space.coordinates(values[moments[at]]) - space.coordinates(values[moments[at - 1]]);
        motion.pace += glm::length(change) / intervals;
        if (at > 1) motion.bend += std::sqrt(glm::length(change - earlier)) / intervals;
        earlier = change;
    }
    return motion;
}

}  // namespace sinew::pack
