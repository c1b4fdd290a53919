#include "weights/limit.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "model/weight_rows.hpp"

namespace sinew {

void DroppedWeight::report(Report& report, std::size_t most) const {
    if (points == 0) return;
    report.warn("influences-dropped",
                fmt::format("kept the largest {} of a point's influences: {} points had more, and "
                            "{:.3g}% of their weight was dropped on average and {:.3g}% at worst",
                            most, points, 100 * total_share / static_cast<double>(points),
                            100 * worst_share));
}

void keep_largest(std::vector<Influence>& influences, std::size_t most, DroppedWeight& dropped) {
    if (influences.size() <= most) return;
    const double total = total_weight(influences);
    // Ties go by joint, so that points with the same weights keep the same joints.
    std::ranges::sort(influences, [](const Influence& a, const Influence& b) {
        return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    });
    influences.resize(most);
    if (total <= negligible_weight) {
        influences.clear();
        return;
    }

    const double kept = total_weight(influences);
    for (Influence& influence : influences) influence.weight *= total / kept;
    const double share = std::abs(1 - kept / total);
    ++dropped.points;
    dropped.total_share += share;
    dropped.worst_share = std::max(dropped.worst_share, share);
}

void limit_influences(Character& character, std::size_t most, Report& report) {
    DroppedWeight dropped;
    std::vector<Influence> row;
    for (Mesh& mesh : character.meshes) {
        if (!mesh.skin) continue;
        Rows<Influence> limited;
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            row.assign(mesh.skin->weights[point].begin(), mesh.skin->weights[point].end());
            keep_largest(row, most, dropped);
            limited.push_back(row);
        }
        mesh.skin->weights = std::move(limited);
    }
    dropped.report(report, most);
}

}  // namespace sinew
