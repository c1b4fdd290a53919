#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sinew/runtime/basics.hpp"

/// Shared by the benchmarks that compare with a baseline. Each is one program, which ends by
/// printing `ratio: N`: the baseline's time over ours.
namespace sinew::bench {

/// A path in the corpus of real files. Throws if it is not there.
std::filesystem::path corpus_file(const std::string& relative);

/// The seconds that one call took, at best.
struct Times {
    double baseline = 0;
    double ours = 0;

    [[nodiscard]] double ratio() const { return baseline / ours; }
    Times& operator+=(const Times& more);
};

/// The best of 15 runs of each. They alternate, so that both see the same noise.
Times compare_times(const std::function<void()>& baseline, const std::function<void()>& ours);

/// Calls `compare` with the name of each SIMD target that this processor has, while the runtime
/// uses that one. Returns the ratio for the widest.
double compare_on_each_target(const std::function<Times(const std::string&)>& compare);

/// Prints one line of the table.
void print_row(std::string_view what, const Times& times);

/// As a share of the size of `expected`.
double difference(const runtime::Matrix& expected, const runtime::Matrix& actual);

/// Throws unless `difference` is within `allowed`: a ratio to a different answer means nothing.
void require_agreement(std::string_view what, double difference, double allowed);

/// Each benchmark defines this, and returns its ratio.
double run();

}  // namespace sinew::bench
