#include "model/weight_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sinew {

Rows<Influence> gather_weights(std::span<const PointWeight> weights, std::size_t point_count) {
    // A counting sort by point.
    std::vector<Index> ends(point_count + 1, 0);
    for (const PointWeight& weight : weights) ++ends[weight.point + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Influence> sorted(weights.size());
    for (const PointWeight& weight : weights) sorted[ends[weight.point]++] = weight.influence;
    ends.pop_back();

    // Each row shrinks or keeps its size, so it can be written over those already read.
    Index start = 0;
    Index kept = 0;
    for (Index& end : ends) {
        const auto own = std::span(sorted).subspan(start, end - start);
        if (!std::ranges::is_sorted(own, {}, &Influence::joint)) {
            std::ranges::stable_sort(own, {}, &Influence::joint);
        }
        for (auto next = own.begin(); next != own.end();) {
            Influence sum = *next++;
            for (; next != own.end() && next->joint == sum.joint; ++next)
                sum.weight += next->weight;
            if (sum.weight != 0) sorted[kept++] = sum;
        }
        start = std::exchange(end, kept);
    }
    sorted.resize(kept);
    return Rows<Influence>::adopt(std::move(ends), std::move(sorted));
}

double total_weight(std::span<const Influence> influences) {
    double total = 0;
    for (const Influence& influence : influences) total += influence.weight;
    return total;
}

}  // namespace sinew
