#pragma once

#include "pack/allowance.hpp"
#include "pack/grid.hpp"

namespace sinew::pack {

/// Chooses one track's keys on a given grid, as the shortest path through each segment's moments.
class KeyChooser {
public:
    /// All must outlive it. `hidden_error` is as `fit_track`'s.
    KeyChooser(const Allowance& allowance, const KeySpace& space, const Timeline& timeline,
               double hidden_error);

    /// For each axis, how much its range matters beside the others'.
    [[nodiscard]] const Vec3& effects() const { return effects_; }

    /// None if the grid is too coarse for `most` keys or fewer to stay within the allowance.
    [[nodiscard]] std::vector<Key> choose(const Grid& grid, std::size_t most);

    /// A key at every moment, allowed or not.
    [[nodiscard]] std::vector<Key> round_all(const Grid& grid) const;

private:
    /// The way with the fewest keys found to one moment of a segment.
    struct Path {
        Key key;
        Index count = no_index;
        Index previous = 0;
        int failures = 0;  ///< Of spans that start here, in a row.
    };

    [[nodiscard]] Key nearest_key(const Grid& grid, Index moment, const Value& value) const;
    [[nodiscard]] bool round_targets(const Grid& grid);
    [[nodiscard]] bool add_segment(const Grid& grid, std::vector<Key>& keys) const;
    [[nodiscard]] std::optional<Key> end_of_span(const Grid& grid, const Key& start,
                                                 Index end) const;
    [[nodiscard]] Value fitted_end(const Key& start, Index end) const;
    [[nodiscard]] bool hides_error(const Key& start, const Key& end) const;
    [[nodiscard]] bool allows_span(const Key& start, const Key& end) const;

    const Allowance& allowance_;
    const Channel& channel_;
    const Timeline& timeline_;
    double hidden_error_;
    std::vector<Mat3> shapes_;  ///< The allowance's, in the coordinates of keys.
    Vec3 effects_{0.0};
    std::vector<Key> rounded_;  ///< For each moment, an allowed key near its target.
    Index hardest_ = 0;         ///< The moment at which the last grid had none.
};

}  // namespace sinew::pack
