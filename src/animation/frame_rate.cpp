#include "animation/frame_rate.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

double estimate_rate(std::vector<double> gaps) {
    constexpr double usual_rate = 30;
    if (gaps.empty()) return usual_rate;
    const auto middle = gaps.begin() + std::ssize(gaps) / 4;
    std::nth_element(gaps.begin(), middle, gaps.end());
    double total = 0;
    double count = 0;
    for (const double gap : gaps) {
        if (std::abs(gap - *middle) > 0.05 * *middle) continue;
        total += gap;
        ++count;
    }
    const double rate = count / total;
    if (rate > 11 && rate < 1001) {
        const bool whole = std::abs(rate - std::round(rate)) < 5e-4 * rate;
        return whole ? std::round(rate) : std::round(rate * 1000) / 1000;
    }
    for (const double common : {30.0, 24.0, 25.0, 60.0, 50.0}) {
        const auto fits = [&](double gap) {
            return std::abs(std::remainder(gap * common, 1)) < 0.02;
        };
        if (std::all_of(gaps.begin(), gaps.end(), fits)) return common;
    }
    return usual_rate;
}

}  // namespace sinew
