#pragma once

#include "check/diff_trials.hpp"

namespace sinew {

/// Says what differs between two subjects whose spots are matched.
struct Explainer {
    const Subject& first;
    const Subject& second;
    const Match& match;
    const Stager& stager;
    double tolerance;

    /// For each spot of the first, the most that a joint's share differs from its nearest
    /// partner's.
    [[nodiscard]] std::vector<double> weight_differences() const;

    /// Adds why the surfaces are apart in `worst`: points, weights, bind or motion.
    void explain_distance(const Trial& worst, double distance,
                          std::vector<Difference>& differences) const;

    /// Adds UVs and normals that differ. Normals are taken in `trial`, and only where both have
    /// them.
    void compare_shading(const Trial& trial, bool with_normals,
                         std::vector<Difference>& differences) const;
};

}  // namespace sinew
