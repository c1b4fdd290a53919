#pragma once

#include "pack/fit_track.hpp"

namespace sinew::pack {

/// A track for each channel, fitted parents first, so that each can undo the error above it.
/// By a linear model, the surface stays within `tolerance` metres. `caution` is as `plan_errors`'.
std::vector<FittedTrack> fit_clip(const ErrorMetric& metric, const Timeline& timeline,
                                  double tolerance, int caution, const Report& report);

}  // namespace sinew::pack
