#pragma once

#include <vector>

#include "pack/error_metric.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::pack {

/// A time at which the error is measured.
struct Check {
    double time = 0;  ///< As the runtime has it.
    /// Where the source is sampled for it. The two differ only around a jump, which takes two
    /// moments that single precision can just tell apart.
    double source = 0;
    double margin = 0;  ///< The metres by which the error may rise between it and its neighbours.
    Index moment = 0;   ///< The last at or before it.
    bool is_before_jump = false;  ///< Or the last: there is nothing to measure after it.
};

/// A clip's *moments*, at which any track may have a key, and the checks at and between them.
struct Timeline {
    std::vector<Check> checks;   ///< In the order of time.
    std::vector<Index> moments;  ///< The check that is at each. There are two or more.

    [[nodiscard]] std::size_t segments() const {
        return (moments.size() - 2) / runtime::segment_length + 1;
    }
    [[nodiscard]] double time_of(std::size_t moment) const { return checks[moments[moment]].time; }
};

/// The moments are the source's key times, less those off its frames that add nothing, and more
/// where the runtime's interpolation would miss a curve by over `curve_share` of `tolerance`.
Timeline choose_timeline(const ErrorMetric& metric, double rate, double tolerance,
                         double curve_share);

}  // namespace sinew::pack
