#include "runtime/laps.hpp"

#include <cmath>

#include "sinew/runtime/animation.hpp"

namespace sinew::runtime {

LapTime lap_time(const Clip& clip, double seconds) {
    if (!std::isfinite(seconds / clip.duration)) return {};
    // `fmod` is exact, however many loops there are.
    double within = std::fmod(seconds, double{clip.duration});
    if (within < 0) within += clip.duration;
    return {std::round((seconds - within) / clip.duration), within};
}

float loop_time(const Clip& clip, double seconds) {
    return static_cast<float>(lap_time(clip, seconds).seconds);
}

}  // namespace sinew::runtime
