#include <array>
#include <numbers>

#include "runtime/laps.hpp"
#include "sinew/runtime/animation.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::runtime {
namespace {

/// Doubles, since a frame's step is the small difference of two places that may be far away.
struct Vector {
    double x = 0, y = 0, z = 0;

    Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
    Vector operator*(double by) const { return {x * by, y * by, z * by}; }
};

template <class Floats>
Vector vector_of(const Floats& v) {
    return {v.x, v.y, v.z};
}

Float4 floats_of(const Vector& v, double w) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z),
            static_cast<float>(w)};
}

double dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vector unit(const Vector& v) {
    const double length = std::sqrt(dot(v, v));
    return length > 0 ? v * (1 / length) : v;
}

Vector up_of(const Asset& asset) {
    constexpr Vector axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    return axes[static_cast<std::size_t>(asset.space.up)];
}

double within_half_turn(double radians) {
    return std::remainder(radians, 2 * std::numbers::pi);
}

/// A direction in a node's space, as its parent sees it.
Vector carried(const Transform& local, const Vector& v) {
    const Vector scaled{v.x * local.scale.x, v.y * local.scale.y, v.z * local.scale.z};
    const Vector axis = vector_of(local.rotation);
    return scaled + cross(axis, cross(axis, scaled) + scaled * local.rotation.w) * 2;
}

/// A node's axes and origin in model space.
struct Frame {
    std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vector origin;
};

template <class LocalOf>
Frame frame_of(const Asset& asset, std::uint32_t node, const LocalOf& local_of) {
    Frame frame;
    for (; node != no_index; node = asset.parents[node]) {
        const Transform local = local_of(node);
        for (Vector& axis : frame.axes) axis = carried(local, axis);
        frame.origin = carried(local, frame.origin) + vector_of(local.translation);
    }
    return frame;
}

/// A `Motion` in doubles.
struct Step {
    Vector travel;
    double turn = 0;
};

/// The way that a root takes over the ground in one clip.
class Path {
public:
    Path(const Asset& asset, const Clip& clip, const Root& root)
        : asset_(asset), clip_(clip), root_(root), up_(up_of(asset)), start_(frame_at(0)) {}

    [[nodiscard]] Vector turned(const Vector& v, double radians) const {
        const Vector flat = on_ground(v);
        return v - flat + flat * std::cos(radians) + cross(up_, flat) * std::sin(radians);
    }

    /// The step that carries the root from its place at the clip's start to that at `seconds`.
    [[nodiscard]] Step until(double seconds) const {
        const Frame frame = frame_at(seconds);
        const double turn = root_.turns ? turn_to(frame) : 0;
        return {on_ground(frame.origin - turned(start_.origin, turn)), turn};
    }

    [[nodiscard]] Step chained(const Step& first, const Step& second) const {
        return {first.travel + turned(second.travel, first.turn), first.turn + second.turn};
    }

    /// Equal steps are chords of one circle, so any number of them is one longer chord.
    [[nodiscard]] Step repeated(const Step& step, double times) const {
        const double half = step.turn / 2;
        const double length = half != 0 ? std::sin(times * half) / std::sin(half) : times;
        return {turned(step.travel, (times - 1) * half) * length, times * step.turn};
    }

    [[nodiscard]] Step reversed(const Step& step) const {
        return {turned(step.travel, -step.turn) * -1, -step.turn};
    }

private:
    [[nodiscard]] Vector on_ground(const Vector& v) const { return v - up_ * dot(v, up_); }

    [[nodiscard]] Frame frame_at(double seconds) const {
        return frame_of(asset_, root_.node, [&](std::uint32_t node) {
            return sample_node(asset_, clip_, static_cast<float>(seconds), node);
        });
    }

    /// The turn that best brings the starting axes onto these. Using all three needs no guess at
    /// which one points forward, and a lean does not read as a turn.
    [[nodiscard]] double turn_to(const Frame& frame) const {
        double sine = 0;
        double cosine = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Vector from = on_ground(unit(start_.axes[axis]));
            const Vector to = on_ground(unit(frame.axes[axis]));
            sine += dot(cross(from, to), up_);
            cosine += dot(from, to);
        }
        return std::atan2(sine, cosine);
    }

    const Asset& asset_;
    const Clip& clip_;
    Root root_;
    Vector up_;
    Frame start_;
};

}  // namespace

Motion root_motion(const Asset& asset, const Clip& clip, const Root& root, double from_seconds,
                   double to_seconds) {
    if (root.node >= asset.parents.size() || !std::isfinite(to_seconds - from_seconds)) return {};
    const Path path(asset, clip, root);
    const LapTime from = lap_time(clip, from_seconds);
    const LapTime to = lap_time(clip, to_seconds);

    // Back to the start of the first loop, on through whole loops, and into the last.
    Step step = path.reversed(path.until(from.seconds));
    if (to.laps != from.laps)
        step = path.chained(step, path.repeated(path.until(clip.duration), to.laps - from.laps));
    step = path.chained(step, path.until(to.seconds));
    const Float4 floats = floats_of(step.travel, within_half_turn(step.turn));
    return {{floats.x, floats.y, floats.z}, floats.w};
}

bool remove_root_motion(const Asset& asset, const Clip& clip, const Root& root, float seconds,
                        Pose pose) {
    if (pose.locals.size() < asset.parents.size()) return false;
    if (root.node >= asset.parents.size()) return true;
    const auto local_of = [&](std::uint32_t node) { return pose.locals[node]; };
    const Frame parent = frame_of(asset, asset.parents[root.node], local_of);
    const double volume = dot(parent.axes[0], cross(parent.axes[1], parent.axes[2]));
    if (volume == 0) return true;
    const auto in_parent = [&axes = parent.axes, volume](const Vector& v) {
        return Vector{dot(v, cross(axes[1], axes[2])), dot(v, cross(axes[2], axes[0])),
                      dot(v, cross(axes[0], axes[1]))} *
               (1 / volume);
    };

    const Path path(asset, clip, root);
    const Step back = path.reversed(path.until(seconds));
    const Vector place =
        path.turned(frame_of(asset, root.node, local_of).origin, back.turn) + back.travel;
    // Under a mirror, a turn goes the other way.
    const Vector axis = unit(in_parent(up_of(asset))) * (volume < 0 ? -1 : 1);
    Transform& local = pose.locals[root.node];
    local.translation = floats_of(in_parent(place - parent.origin), 0);
    local.rotation =
        product(floats_of(axis * std::sin(back.turn / 2), std::cos(back.turn / 2)), local.rotation);
    return true;
}

}  // namespace sinew::runtime
