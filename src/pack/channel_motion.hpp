#pragma once

#include "pack/key_times.hpp"

namespace sinew::pack {

/// What one channel does over a clip.
struct ChannelMotion {
    bool is_still = false;
    Value constant{0.0};  ///< If it is still,
    double drift = 0;     ///< and the most metres by which that moves the surface.
    Vec3 largest{0.0};    ///< Of each coordinate's magnitudes.
    /// The mean root of its second difference, in proportion to which it needs keys.
    double bend = 0;
    double pace = 0;  ///< Its mean change from one moment to the next.
};

/// Of the channel `index`. `tolerance` is in metres.
ChannelMotion survey_motion(const ErrorMetric& metric, const Timeline& timeline, std::size_t index,
                            double tolerance);

}  // namespace sinew::pack
