#pragma once

namespace sinew::runtime {

/// A time in a clip that repeats.
struct LapTime {
    double laps = 0;     ///< Whole loops gone by: negative before time 0.
    double seconds = 0;  ///< From 0 to the clip's duration.
};

LapTime lap_time(double duration, double seconds);

}  // namespace sinew::runtime
