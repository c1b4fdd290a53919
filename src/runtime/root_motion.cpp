#include "runtime/root_motion.hpp"

#include <numbers>

#include "runtime/hierarchy.hpp"
#include "runtime/laps.hpp"
#include "sinew/runtime/math.hpp"

namespace sinew::runtime {
namespace {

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
    return vector_of(direction_of(asset.space.up));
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

/// A `Motion` in doubles.
struct Step {
    Vector travel;
    double turn = 0;
};

/// The way that a root takes over the ground in one clip.
class Path {
public:
    explicit Path(const RootCurve& curve)
        : curve_(curve), up_(up_of(curve.asset)), start_(frame_at(0)) {}

    [[nodiscard]] Vector turned(const Vector& v, double radians) const {
        const Vector flat = on_ground(v);
        return v - flat + flat * std::cos(radians) + cross(up_, flat) * std::sin(radians);
    }

    /// The step that carries the root from its place at the clip's start to that at `seconds`.
    [[nodiscard]] Step until(double seconds) const {
        const Frame frame = frame_at(seconds);
        const double turn = curve_.root.turns ? turn_to(frame) : 0;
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
        return curve_.frame_at(curve_.context, curve_.root.node, static_cast<float>(seconds));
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

    const RootCurve& curve_;
    Vector up_;
    Frame start_;
};

struct OwnClip {
    const Asset& asset;
    const Clip& clip;
};

Frame own_root_frame(const void* context, std::uint32_t node, float seconds) {
    const auto& own = *static_cast<const OwnClip*>(context);
    return frame_of(own.asset.parents.span(), node, [&](std::uint32_t at) {
        return sample_node(own.asset, own.clip, seconds, at);
    });
}

}  // namespace

void Frame::carry(const Transform& local) {
    for (Vector& axis : axes) axis = carried(local, axis);
    origin = carried(local, origin) + vector_of(local.translation);
}

Motion motion_along(const RootCurve& curve, double from_seconds, double to_seconds) {
    const Clip& clip = curve.clip;
    if (curve.root.node >= curve.asset.parents.size() || !std::isfinite(to_seconds - from_seconds))
        return {};
    const Path path(curve);
    const LapTime from = lap_time(clip.duration, from_seconds);
    const LapTime to = lap_time(clip.duration, to_seconds);

    // Back to the start of the first loop, on through whole loops, and into the last.
    Step step = path.reversed(path.until(from.seconds));
    if (to.laps != from.laps)
        step = path.chained(step, path.repeated(path.until(clip.duration), to.laps - from.laps));
    step = path.chained(step, path.until(to.seconds));
    const Float4 floats = floats_of(step.travel, within_half_turn(step.turn));
    return {{floats.x, floats.y, floats.z}, floats.w};
}

bool remove_motion_along(const RootCurve& curve, float seconds, Pose pose) {
    const Asset& asset = curve.asset;
    const Root& root = curve.root;
    if (pose.locals.size() < asset.parents.size()) return false;
    if (root.node >= asset.parents.size()) return true;
    const auto local_of = [&](std::uint32_t node) { return pose.locals[node]; };
    const Frame parent = frame_of(asset.parents.span(), asset.parents[root.node], local_of);
    const double volume = dot(parent.axes[0], cross(parent.axes[1], parent.axes[2]));
    if (volume == 0) return true;
    const auto in_parent = [&axes = parent.axes, volume](const Vector& v) {
        return Vector{dot(v, cross(axes[1], axes[2])), dot(v, cross(axes[2], axes[0])),
                      dot(v, cross(axes[0], axes[1]))} *
               (1 / volume);
    };

    const Path path(curve);
    const Step back = path.reversed(path.until(seconds));
    const Vector place =
        path.turned(frame_of(asset.parents.span(), root.node, local_of).origin, back.turn) +
        back.travel;
    // Under a mirror, a turn goes the other way.
    const Vector axis = unit(in_parent(up_of(asset))) * (volume < 0 ? -1 : 1);
    Transform& local = pose.locals[root.node];
    local.translation = floats_of(in_parent(place - parent.origin), 0);
    local.rotation =
        product(floats_of(axis * std::sin(back.turn / 2), std::cos(back.turn / 2)), local.rotation);
    return true;
}

Motion root_motion(const Asset& asset, const Clip& clip, const Root& root, double from_seconds,
                   double to_seconds) {
    const OwnClip own{asset, clip};
    return motion_along({asset, clip, root, own_root_frame, &own}, from_seconds, to_seconds);
}

bool remove_root_motion(const Asset& asset, const Clip& clip, const Root& root, float seconds,
                        Pose pose) {
    const OwnClip own{asset, clip};
    return owns(asset, clip) &&
           remove_motion_along({asset, clip, root, own_root_frame, &own}, seconds, pose);
}

}  // namespace sinew::runtime
