#include "check/diff/match.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <memory>

#include <fmt/format.h>

#include "geometry/axes.hpp"
#include "geometry/point_cloud.hpp"
#include "model/bounding_box.hpp"
#include "model/math.hpp"
#include "skeleton/unique_names.hpp"

namespace sinew {
namespace {

/// Of a size: what single precision and a chain of joints may lose.
constexpr double noise = 1e-5;
/// Likewise, what compression may move a point by in the mean.
constexpr double coarsest_rounding = 2e-3;

/// Measures, on a few points, how well a matrix takes the first of a pose onto the second.
class Fit {
public:
    Fit(const PosedPoints& posed, bool by_number) : posed_(posed) {
        if (!by_number) cloud_.emplace(posed.second);
    }

    /// The mean distance, or infinity once it is sure to pass `most`.
    [[nodiscard]] double error(const Mat3& matrix = Mat3(1.0),
                               double most = std::numeric_limits<double>::infinity()) const {
        const std::size_t count = posed_.first.size();
        const std::size_t samples = std::min<std::size_t>(count, 256);
        double mean = 0;
        for (std::size_t sample = 0; sample < samples; ++sample) {
            const std::size_t id = sample * count / samples;
            const Vec3 moved = matrix * posed_.first[id];
            mean += (cloud_ ? cloud_->nearest(moved).distance
                            : glm::distance(moved, posed_.second[id])) /
                    static_cast<double>(samples);
            if (mean > most) return std::numeric_limits<double>::infinity();
        }
        return mean;
    }

    [[nodiscard]] const PointCloud& cloud() const { return *cloud_; }

private:
    const PosedPoints& posed_;
    std::optional<PointCloud> cloud_;
};

Rows<Index> partners_in(const PointCloud& cloud, std::span<const Vec3> positions, double slack) {
    // A heap of points in one place must not make the work quadratic.
    constexpr std::size_t most_partners = 256;
    Rows<Index> partners;
    std::vector<Index> sites;
    std::vector<Index> row;
    for (const Vec3& position : positions) {
        row.clear();
        cloud.nearest_sites(position, slack, sites);
        for (const Index site : sites) {
            const std::span<const Index> points = cloud.sites()[site];
            row.insert(row.end(), points.begin(),
                       points.begin() +
                           static_cast<std::ptrdiff_t>(std::min(points.size(), most_partners)));
        }
        partners.push_back(row);
    }
    return partners;
}

/// Puts first, of each point's partners, the one that stays nearest in all the poses.
void lead_with_closest(Rows<Index>& partners, std::span<const PosedPoints> poses) {
    for (Index id = 0; id < partners.size(); ++id) {
        const auto apart = [&](Index partner) {
            double sum = 0;
            for (const PosedPoints& posed : poses)
                sum += glm::distance(posed.first[id], posed.second[partner]);
            return sum;
        };
        std::iter_swap(partners[id].begin(), std::ranges::min_element(partners[id], {}, apart));
    }
}

/// A symmetric figure fits a turn and a mirror alike, and the turn is likelier.
std::vector<Mat3> turns_then_mirrors() {
    std::vector<Mat3> all = all_axes();
    for (Mat3& axes : all) axes = glm::transpose(axes);
    std::ranges::stable_partition(all, [](const Mat3& axes) { return glm::determinant(axes) > 0; });
    return all;
}

void describe_space(double scale, const Mat3& axes, std::vector<Difference>& differences) {
    if (std::abs(scale - 1) > 1e-4) {
        differences.push_back(
            {"scale",
             fmt::format("the second is the first at a scale of {:.5g}: check the units of both",
                         scale)});
    }
    if (axes == Mat3(1.0)) return;
    const bool is_mirror = glm::determinant(axes) < 0;
    differences.push_back(
        {is_mirror ? "handedness" : "axes",
         fmt::format("the second is the first {}: (x, y, z) has become {}",
                     is_mirror ? "mirrored, with the other handedness" : "on other axes",
                     spell_axes(axes))});
}

}  // namespace

bool go_by_number(const ComparedCharacter& first, const ComparedCharacter& second) {
    const Character& a = first.character();
    const Character& b = second.character();
    return std::ranges::equal(first.instances(), second.instances(), [&](Index one, Index other) {
        // Among several, like meshes may have changed places.
        const bool is_same_place =
            first.instances().size() == 1 ||
            a.nodes[a.instances[one].node].name == b.nodes[b.instances[other].node].name;
        return is_same_place && first.mesh_on(one).faces == second.mesh_on(other).faces;
    });
}

Match find_partners(std::span<const PosedPoints> poses, bool by_number) {
    const double size = box_around(poses[0].first).diagonal();
    const PosedPoints* best = poses.data();
    std::unique_ptr<Fit> best_fit;
    double least = 0;
    for (const PosedPoints& posed : poses) {
        auto fit = std::make_unique<Fit>(posed, by_number);
        const double error = fit->error();
        if (best_fit && error >= least) continue;
        best = &posed;
        best_fit = std::move(fit);
        least = error;
        if (least <= noise * size) break;
    }

    Match match;
    if (by_number) {
        for (Index id = 0; id < best->first.size(); ++id) match.of_first.push_back({id});
    } else {
        // Where points have been rounded, the nearest of several close ones need not be the
        // partner.
        const double slack = noise * size + (least < coarsest_rounding * size ? 4 * least : 0);
        match.of_first = partners_in(best_fit->cloud(), best->first, slack);
        lead_with_closest(match.of_first, poses);
        match.of_second = partners_in(PointCloud(best->first), best->second, slack);
    }
    for (Index id = 0; id < best->first.size(); ++id) {
        match.rest_distances.push_back(
            glm::distance(best->first[id], best->second[match.of_first[id][0]]));
    }
    for (Index id = 0; id < match.of_second.size(); ++id) {
        match.spare_distance =
            std::max(match.spare_distance,
                     glm::distance(best->second[id], best->first[match.of_second[id][0]]));
    }
    return match;
}

std::optional<Mat3> recognise_space(const PosedPoints& posed, bool by_number, double tolerance,
                                    std::vector<Difference>& differences) {
    const BoundingBox from = box_around(posed.first);
    const BoundingBox to = box_around(posed.second);
    const double scale = to.diagonal() / from.diagonal();
    if (!(scale > 0 && std::isfinite(scale))) return std::nullopt;

    const Fit fit(posed, by_number);
    const double as_they_are = fit.error();
    const double box_change =
        glm::distance(from.centre(), to.centre()) + glm::distance(from.sides(), to.sides());
    if (std::max(as_they_are, box_change) <= std::max(tolerance / 10, noise * to.diagonal()))
        return std::nullopt;

    // It must leave far less than it explains.
    const double most = std::min(as_they_are / 20, 1e-3 * to.diagonal());
    for (const Mat3& axes : turns_then_mirrors()) {
        if (fit.error(axes * scale, most) > most ||
            (axes == Mat3(1.0) && std::abs(scale - 1) <= 1e-4))
            continue;
        describe_space(scale, axes, differences);
        return axes * scale;
    }
    return std::nullopt;
}

std::vector<Index> match_nodes(const ComparedCharacter& first, const ComparedCharacter& second,
                               const Match& match) {
    const std::vector<Node>& nodes = second.character().nodes;
    const NodeFinder finder(first.character().nodes);
    std::vector<Index> counterparts(nodes.size(), no_index);
    for (Index node = 0; node < nodes.size(); ++node) {
        const std::vector<Index> found = finder.find(nodes[node].name);
        if (found.size() == 1) counterparts[node] = found[0];
    }

    // How alike two nodes' weights are: twice the weight that they share, over all that they have.
    std::map<std::pair<Index, Index>, double> shared;
    std::vector<double> first_totals(first.character().nodes.size(), 0.0);
    std::vector<double> second_totals(nodes.size(), 0.0);
    std::vector<ComparedCharacter::Binding> ours;
    std::vector<ComparedCharacter::Binding> theirs;
    for (Index id = 0; id < match.of_first.size(); ++id) {
        first.bindings(id, ours);
        second.bindings(match.of_first[id][0], theirs);
        for (const auto& [node, share, bind] : ours) first_totals[node] += share;
        for (const auto& [node, share, bind] : theirs) {
            second_totals[node] += share;
            for (const auto& [own, own_share, own_bind] : ours) {
                if (counterparts[node] == no_index)
                    shared[{node, own}] += std::min(share, own_share);
            }
        }
    }
    std::vector<double> likeness(nodes.size(), 0.0);
    for (const auto& [pair, weight] : shared) {
        const double alike = 2 * weight / (second_totals[pair.first] + first_totals[pair.second]);
        if (alike <= likeness[pair.first]) continue;
        likeness[pair.first] = alike;
        counterparts[pair.first] = pair.second;
    }
    return counterparts;
}

}  // namespace sinew
