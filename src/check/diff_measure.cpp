#include "check/diff_measure.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

#include <tbb/parallel_for.h>

#include "model/math.hpp"

namespace sinew {
namespace {

/// `report_as` gives the first subject's spot for a row.
template <class ReportAs>
void add_distances(std::span<const Vec3> ours, std::span<const Vec3> theirs,
                   const Rows<Index>& partners, Measurement& measurement, ReportAs report_as) {
    for (Index spot = 0; spot < partners.size(); ++spot) {
        double square = std::numeric_limits<double>::infinity();
        for (const Index partner : partners[spot]) {
            const Vec3 gap = theirs[partner] - ours[spot];
            square = std::min(square, glm::dot(gap, gap));
        }
        measurement.sum_of_squares += square;
        ++measurement.count;
        if (square <= measurement.worst * measurement.worst) continue;
        measurement.worst = std::sqrt(square);
        measurement.spot = report_as(spot);
    }
}

/// The `count` indices with the largest `amounts`.
std::vector<Index> largest(const std::vector<double>& amounts, std::size_t count) {
    std::vector<Index> order(amounts.size());
    std::iota(order.begin(), order.end(), 0);
    count = std::min(count, order.size());
    std::partial_sort(
        order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count), order.end(),
        [&](Index a, Index b) { return std::pair(amounts[b], a) < std::pair(amounts[a], b); });
    order.resize(count);
    return order;
}

/// Those whose weights differ most, some from all over, and one for each joint.
std::vector<Index> telling_spots(const Explainer& both) {
    const std::size_t count = both.first.spots().size();
    const std::vector<Index> reweighted = largest(both.weight_differences(), 32);
    std::set<Index> spots(reweighted.begin(), reweighted.end());
    for (std::size_t step = 0; step < 32; ++step)
        spots.insert(static_cast<Index>(step * count / 32));

    std::vector<std::pair<double, Index>> strongest(both.first.character().nodes.size(), {0.0, 0});
    std::vector<Subject::Share> shares;
    for (Index spot = 0; spot < count; ++spot) {
        both.first.shares(spot, shares);
        for (const auto& [node, share] : shares)
            strongest[node] = std::max(strongest[node], {share, spot});
    }
    for (const auto& [share, spot] : strongest) spots.insert(spot);
    return {spots.begin(), spots.end()};
}

/// Of spots in one place, one for each way in which they move.
std::vector<Index> unlike_spots(const Subject& subject, std::span<const Index> spots) {
    std::set<std::vector<Subject::Share>> seen;
    std::vector<Subject::Share> shares;
    std::vector<Index> unlike;
    for (const Index spot : spots) {
        subject.shares(spot, shares);
        if (seen.insert(shares).second || !subject.mesh_of(spot).morphs.empty())
            unlike.push_back(spot);
    }
    return unlike;
}

}  // namespace

std::vector<Measurement> measure(const Explainer& both, std::span<const Trial> trials) {
    std::vector<Measurement> measurements(trials.size());
    const auto measure_one = [&](std::size_t index) {
        const auto [first, second] = both.stager.stage(trials[index]);
        const std::vector<Vec3> ours = both.first.positions(first);
        const std::vector<Vec3> theirs = both.second.positions(second);
        const Match& match = both.match;
        add_distances(ours, theirs, match.of_first, measurements[index],
                      [](Index spot) { return spot; });
        add_distances(theirs, ours, match.of_second, measurements[index],
                      [&](Index spot) { return match.of_second[spot][0]; });
    };
    // Starting threads takes longer than a small job does.
    if (trials.size() * both.first.spots().size() > 200'000) {
        tbb::parallel_for(std::size_t{0}, trials.size(), measure_one);
    } else {
        for (std::size_t index = 0; index < trials.size(); ++index) measure_one(index);
    }
    return measurements;
}

std::vector<Trial> choose_telling(const Explainer& both, std::span<const Trial> trials) {
    constexpr std::size_t most_telling = 3;
    if (trials.size() <= most_telling + 1) return {trials.begin(), trials.end()};

    const std::vector<Index> our_spots = telling_spots(both);
    Rows<Index> partners;
    for (const Index spot : our_spots)
        partners.push_back(unlike_spots(both.second, both.match.of_first[spot]));
    const std::set<Index> wanted(partners.items().begin(), partners.items().end());
    const std::vector<Index> their_spots(wanted.begin(), wanted.end());
    for (Index& partner : partners.items()) {
        partner = static_cast<Index>(std::ranges::lower_bound(their_spots, partner) -
                                     their_spots.begin());
    }

    std::vector<double> worsts;
    for (const Trial& trial : trials) {
        const auto [first, second] = both.stager.stage(trial);
        Measurement measurement;
        add_distances(both.first.positions(first, our_spots),
                      both.second.positions(second, their_spots), partners, measurement,
                      [](Index spot) { return spot; });
        worsts.push_back(measurement.worst);
    }
    std::vector<Trial> chosen;
    for (const Index index : largest(worsts, most_telling)) chosen.push_back(trials[index]);
    chosen.push_back(trials.front());
    return chosen;
}

}  // namespace sinew
