#pragma once

#include "pack/key_times.hpp"

namespace sinew::pack {

/// The value from which a channel's offsets are measured at one check. The offset of a rotation
/// is a rotation vector.
struct Reference {
    Value value{0.0};
    Mat3 frame{0.0};  ///< Takes a direction in the world to the space of a rotation's offsets.
};

/// At an offset `d`, a sphere's centre is `miss + slope d` from its place, and its surface is up
/// to `radius |d|` further. No point of it may be over `limit` metres away.
struct Constraint {
    Vec3 miss{0.0};
    Mat3 slope{0.0};
    double radius = 0;
    double limit = 0;
    /// Where a key at every moment cannot come this far within the limit, the limit gives way.
    double least_room = 0;
};

/// The values that one channel may take at each check: a convex region, and a target inside it.
class Allowance {
public:
    /// Gives a check's reference, and appends its constraints.
    using Source = std::function<Reference(std::size_t check, std::vector<Constraint>&)>;

    Allowance(const Channel& channel, const Timeline& timeline, const Source& source);

    [[nodiscard]] const Channel& channel() const { return channel_; }

    /// For each moment.
    [[nodiscard]] const std::vector<Value>& targets() const { return targets_; }

    /// For each moment, a quadratic form of offsets from the target that has the region's shape.
    [[nodiscard]] const std::vector<Mat3>& shapes() const { return shapes_; }

    [[nodiscard]] bool allows(std::size_t check, const Value& value) const;

private:
    struct Region {
        Reference reference;
        Vec3 centre{0.0};
        std::size_t first_bound = 0;  ///< They end where the next region's begin.
    };

    /// A constraint, in single precision since a long clip has millions.
    struct Bound {
        float safe_square = 0;  ///< It holds within this squared distance of the region's centre.
        glm::vec3 miss;
        glm::mat3 slope;
        float radius = 0;
        float limit = 0;
    };

    [[nodiscard]] Vec3 offset_of(const Value& value, const Value& from) const;
    [[nodiscard]] double error_of(const Constraint& constraint, const Mat3& frame,
                                  const Vec3& offset, double length) const;
    void add_target(const Reference& reference, std::span<const Constraint> constraints);
    void add_region(const Reference& reference, std::span<const Constraint> constraints,
                    const Value& target, bool is_moment);

    const Channel& channel_;
    double curvature_;  ///< An error's relative rise for each unit of offset.
    std::vector<Region> regions_;
    std::vector<Bound> bounds_;  ///< Within a region, the nearest comes first.
    std::vector<Value> targets_;
    std::vector<Mat3> shapes_;
};

}  // namespace sinew::pack
