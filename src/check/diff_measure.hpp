#pragma once

#include "check/diff_explain.hpp"

namespace sinew {

/// The distances between matched spots in one trial.
struct Measurement {
    double worst = 0;
    Index spot = 0;  ///< Of the first subject.
    double sum_of_squares = 0;
    std::size_t count = 0;
};

/// Measures every spot in each of `trials`, on all cores.
std::vector<Measurement> measure(const Explainer& both, std::span<const Trial> trials);

/// The few of `trials` in which some telling spots part most, and the first.
std::vector<Trial> choose_telling(const Explainer& both, std::span<const Trial> trials);

}  // namespace sinew
