#include "model/weight_rows.hpp"

#include <algorithm>
#include <numeric>

namespace sinew {

Rows<Influence> gather_weights(std::span<const PointWeight> weights, std::size_t point_count) {
    // A counting sort by point.
    std::vector<std::size_t> ends(point_count + 1, 0);
    for (const PointWeight& weight : weights) ++ends[weight.point + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Influence> sorted(weights.size());
    for (const PointWeight& weight : weights) sorted[ends[weight.point]++] = weight.influence;

    Rows<Influence> rows;
    rows.reserve(point_count, weights.size());
    std::vector<Influence> row;
    for (std::size_t point = 0, start = 0; point < point_count; start = ends[point++]) {
        const auto own = std::span(sorted).subspan(start, ends[point] - start);
        if (!std::ranges::is_sorted(own, {}, &Influence::joint)) {
            std::ranges::stable_sort(own, {}, &Influence::joint);
        }
        row.clear();
        for (const Influence& influence : own) {
            if (!row.empty() && row.back().joint == influence.joint) {
                row.back().weight += influence.weight;
            } else {
                row.push_back(influence);
            }
        }
        std::erase_if(row, [](const Influence& influence) { return influence.weight == 0; });
        rows.push_back(row);
    }
    return rows;
}

double total_weight(std::span<const Influence> influences) {
    double total = 0;
    for (const Influence& influence : influences) total += influence.weight;
    return total;
}

}  // namespace sinew
