#include "runtime/laps.hpp"

#include <cmath>

#include "sinew/runtime/animation.hpp"

namespace sinew::runtime {

LapTime lap_time(double duration, double seconds) {
    if (!std::isfinite(seconds / duration)) return {};
    // `fmod` is exact, however many loops there are.
    double within = std::fmod(seconds, duration);
    if (within < 0) within += duration;
    return {std::round((seconds - within) / duration), within};
}

float loop_time(const Clip& clip, double seconds) {
    return static_cast<float>(lap_time(clip.duration, seconds).seconds);
}

}  // namespace sinew::runtime
