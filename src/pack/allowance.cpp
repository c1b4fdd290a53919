#include "pack/allowance.hpp"

namespace sinew::pack {
namespace {

constexpr int centring_passes = 3;

/// A bound on how fast a constraint's error rises with the offset.
double steepness_of(const Constraint& constraint) {
    const Mat3& slope = constraint.slope;
    return std::sqrt(glm::dot(slope[0], slope[0]) + glm::dot(slope[1], slope[1]) +
                     glm::dot(slope[2], slope[2])) +
           constraint.radius;
}

/// Adds a constraint to the matrix of the normal equations.
void add_squares(Mat3& normal, const Constraint& constraint, double weight) {
    for (int row = 0; row < 3; ++row) {
        const Vec3 weighted = constraint.slope[row] * weight;
        normal[row][row] += glm::dot(weighted, constraint.slope[row]) +
                            constraint.radius * constraint.radius * weight;
        for (int column = 0; column < row; ++column)
            normal[row][column] = normal[column][row] +=
                glm::dot(weighted, constraint.slope[column]);
    }
}

}  // namespace

Allowance::Allowance(const Channel& channel, const Timeline& timeline, const Source& source)
    // A rotation moves a point along an arc, which leaves the tangent by half its angle.
    : channel_(channel), curvature_(channel.kind == Channel::Kind::rotation ? 0.5 : 0) {
    std::vector<Constraint> at_moment;
    std::vector<Constraint> between;
    regions_.reserve(timeline.checks.size() + 1);
    for (std::size_t moment = 0; moment < timeline.moments.size(); ++moment) {
        at_moment.clear();
        const Reference reference = source(timeline.moments[moment], at_moment);
        add_target(reference, at_moment);
        bounds_.reserve(at_moment.size() * timeline.checks.size());
        for (std::size_t check = regions_.size(); check < timeline.moments[moment]; ++check) {
            const double start = timeline.time_of(moment - 1);
            const double share =
                (timeline.checks[check].time - start) / (timeline.time_of(moment) - start);
            between.clear();
            const Reference own = source(check, between);
            add_region(own, between, channel.between(targets_[moment - 1], targets_[moment], share),
                       false);
        }
        add_region(reference, at_moment, targets_[moment], true);
    }
    regions_.push_back({.first_bound = bounds_.size()});
}

inline Vec3 Allowance::offset_of(const Value& value, const Value& from) const {
    if (channel_.kind != Channel::Kind::rotation) return {value - from};
    const Vec3 axis =
        from.w * Vec3(value) - value.w * Vec3(from) - glm::cross(Vec3(from), Vec3(value));
    return axis * (glm::dot(from, value) < 0 ? -2.0 : 2.0);
}

/// The linear form of the bound in `ErrorMetric::worst_error`.
inline double Allowance::error_of(const Constraint& constraint, const Mat3& frame,
                                  const Vec3& offset, double length) const {
    const Vec3 moved = constraint.miss + constraint.slope * offset;
    double square = glm::dot(moved, moved);
    if (constraint.radius > 0) {
        const double across = glm::length(glm::cross(frame * moved, offset));
        square += constraint.radius * (2 * across + constraint.radius * length * length);
    }
    return std::sqrt(square) * (1 + curvature_ * length);
}

/// By least squares, reweighted towards the constraints that are left with the least room.
void Allowance::add_target(const Reference& reference, std::span<const Constraint> constraints) {
    Vec3 best(0);
    Vec3 centre(0);
    double most_room = -std::numeric_limits<double>::infinity();
    for (int pass = 0; std::isfinite(glm::dot(centre, centre)); ++pass) {
        Mat3 normal(0);
        Vec3 pull(0);
        double room = std::numeric_limits<double>::infinity();
        const double length = glm::length(centre);
        for (const Constraint& constraint : constraints) {
            const double left =
                constraint.limit - error_of(constraint, reference.frame, centre, length);
            room = std::min(room, left / steepness_of(constraint));
            if (pass == centring_passes) continue;
            const double scale = std::max({left, constraint.limit / 4, constraint.least_room});
            const double weight = 1 / (scale * scale);
            add_squares(normal, constraint, weight);
            pull -= constraint.miss * constraint.slope * weight;
        }
        if (room > most_room) std::tie(most_room, best) = std::pair(room, centre);
        if (pull == Vec3(0)) break;
        centre = glm::inverse(normal) * pull;
    }
    Value& target = targets_.emplace_back(reference.value + Value(best, 0));
    if (channel_.kind != Channel::Kind::rotation) return;
    const Quat rotation = Quat(reference.value.w, Vec3(reference.value)) * Quat(1, best / 2.0);
    target = glm::normalize(Value(rotation.x, rotation.y, rotation.z, rotation.w));
}

void Allowance::add_region(const Reference& reference, std::span<const Constraint> constraints,
                           const Value& target, bool is_moment) {
    const Vec3 centre = offset_of(target, reference.value);
    regions_.push_back({reference, centre, bounds_.size()});
    if (is_moment) shapes_.emplace_back(0.0);
    const double length = glm::length(centre);
    for (const Constraint& constraint : constraints) {
        const double steepness = steepness_of(constraint);
        if (!(steepness > 0)) continue;
        const double error = error_of(constraint, reference.frame, centre, length);
        const double room = std::max(constraint.limit - error, constraint.least_room);
        // The rise is at most d (steepness (1 + curvature (length + d)) + curvature error).
        const double farthest = room / steepness;
        const double safe =
            room / (steepness * (1 + curvature_ * (length + farthest)) + curvature_ * error);
        bounds_.push_back({static_cast<float>(safe * safe), constraint.miss, constraint.slope,
                           static_cast<float>(constraint.radius),
                           static_cast<float>(error + room)});
        if (is_moment && room > 0) add_squares(shapes_.back(), constraint, 1 / (room * room));
    }
    const std::span<Bound> own = std::span(bounds_).subspan(regions_.back().first_bound);
    if (!own.empty()) std::swap(own[0], *std::ranges::min_element(own, {}, &Bound::safe_square));
}

bool Allowance::allows(std::size_t check, const Value& value) const {
    const Region& region = regions_[check];
    const Vec3 offset = offset_of(value, region.reference.value);
    const double square = glm::dot(offset - region.centre, offset - region.centre);
    const std::size_t end = regions_[check + 1].first_bound;
    if (region.first_bound == end || square <= bounds_[region.first_bound].safe_square) return true;
    const double length = glm::length(offset);
    for (std::size_t at = region.first_bound; at < end; ++at) {
        const auto& [safe_square, miss, slope, radius, limit] = bounds_[at];
        if (square > safe_square &&
            error_of({miss, slope, radius}, region.reference.frame, offset, length) > limit)
            return false;
    }
    return true;
}

}  // namespace sinew::pack
