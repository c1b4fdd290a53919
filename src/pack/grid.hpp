#pragma once

#include <optional>

#include "pack/error_metric.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::pack {

struct Key {
    Index moment = 0;
    glm::uvec3 numbers{0U};
    Value value{0.0};  ///< What the runtime decodes them to.
};

/// The three coordinates in which a channel's keys are stored, and their range over the clip.
class KeySpace {
public:
    /// `values` must not be empty.
    KeySpace(const Channel& channel, std::span<const Value> values);

    [[nodiscard]] Vec3 coordinates(Value value) const;
    [[nodiscard]] Value value_of(const Vec3& coordinates) const;

    /// The derivative by the coordinates of a value or, for a rotation, of a rotation vector.
    [[nodiscard]] Mat3 slope_at(const Value& value) const;

    [[nodiscard]] bool is_rotation() const { return is_rotation_; }
    [[nodiscard]] const BoundingBox& range() const { return range_; }

    /// The middle of the range, as single precision holds it.
    [[nodiscard]] Value middle() const;

private:
    bool is_rotation_;
    Value side_;  ///< Of q and -q, the one nearer this is taken, to keep the range small.
    BoundingBox range_;
};

/// The values that one track's keys can take: its range, cut into even steps.
class Grid {
public:
    /// `space` must outlive it. `widths` are in bits. The grid stops `inset` steps short of each
    /// end of the range.
    Grid(const KeySpace& space, const glm::uvec3& widths, double inset, Index target);

    /// The numbers whose offset `e` from `value`, in coordinates, has about the least `e · weight
    /// e`.
    [[nodiscard]] glm::uvec3 nearest(const Value& value, const Mat3& weight) const;
    [[nodiscard]] Key key_at(Index moment, const glm::uvec3& numbers) const;

    /// `key` if it `fits`, or else one that does and is within a step of it on every axis.
    template <class Fits>
    [[nodiscard]] std::optional<Key> find_near(const Key& key, const Fits& fits) const {
        if (fits(key)) return key;
        for (int place = 1; place < 27; ++place) {
            // On each axis: stay, up, down. Stepping below 0 wraps round to a large number.
            const glm::ivec3 move = (glm::ivec3(place, place / 3, place / 9) + 1) % 3 - 1;
            const glm::uvec3 numbers = key.numbers + glm::uvec3(move);
            if (glm::any(glm::greaterThan(Vec3(numbers), most_))) continue;
            if (const Key other = key_at(key.moment, numbers); fits(other)) return other;
        }
        return {};
    }

    [[nodiscard]] const runtime::Track& record() const { return record_; }

private:
    const KeySpace* space_;
    runtime::Track record_{};
    Vec3 low_;
    Vec3 step_{0.0};
    Vec3 per_step_{0.0};
    Vec3 most_{0.0};  ///< The largest number on each axis.
};

}  // namespace sinew::pack
