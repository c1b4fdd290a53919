#include "formats/usd/time_samples.hpp"

#include "animation/frame_keys.hpp"
#include "base/messages.hpp"

namespace sinew::usd {

std::vector<TimeSamples::Sample> TimeSamples::samples(std::size_t width) {
    constexpr std::size_t most_values = 30'000'000;
    sort_moments(times_);
    if (times_.size() > most_values / std::max<std::size_t>(width, 1)) {
        throw Error(ErrorCode::too_large,
                    "USD keys all joints together, and " + in_quotes(clip_.name) +
                        " has too many times for that",
                    "Resample it with --rate, or cut it with --range.");
    }
    const FrameSpan span{clip_.rate, clip_.duration};
    std::vector<Sample> result;
    for (std::size_t at = 0; at < times_.size(); ++at)
        result.push_back({times_[at], span.frame_of_key(times_, at)});
    return result;
}

}  // namespace sinew::usd
