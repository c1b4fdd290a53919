#include <numbers>

#include "runtime/spring_parts.hpp"

// One step of semi-implicit Euler, solved for a whole tree of bones as in Featherstone's
// articulated-body algorithm. Each bone pulls back on the one that carries it. If bones only
// followed their parents, each would amplify the last one's swing, and a long chain would thrash.
namespace sinew::runtime {
namespace solving {
namespace {

/// How many times heavier a tip is toward what it touches.
constexpr float contact_mass = 30;

/// The unit vector at an angle from a unit axis, on the side of `toward`.
Float3 on_cone(const Float3& axis, float cosine, const Float3& toward) {
    return axis * cosine + perpendicular(axis, toward) * std::sqrt(1 - cosine * cosine);
}

Float3 nearest_on_segment(const Float3& start, const Float3& end, const Float3& point) {
    const Float3 line = end - start;
    const float square = dot(line, line);
    return square > 0 ? start + line * up_to(dot(point - start, line) / square, 1) : start;
}

/// Rotates a bone from (0, 0, 0) until its tip is outside a capsule. Returns whether it was inside.
bool push_out(Float3& direction, float bone_length, const Float3& start, const Float3& end,
              float radius) {
    const Float3 tip = direction * bone_length;
    const Float3 centre = nearest_on_segment(start, end, tip);
    if (dot(tip - centre, tip - centre) >= 0.9999F * radius * radius) return false;
    // The law of cosines, in the triangle of the head, the tip and the centre.
    const float distance = length(centre);
    if (!std::isnormal(distance * bone_length)) return false;
    const float cosine = (bone_length * bone_length + distance * distance - radius * radius) /
                         (2 * bone_length * distance);
    direction = on_cone(centre * (1 / distance), std::clamp(cosine, -1.0F, 1.0F), direction);
    return true;
}

/// Adds `factor` times the outer product of `v` with itself.
void add_outer_product(Matrix& matrix, const Float3& v, float factor) {
    const float parts[] = {v.x, v.y, v.z};
    for (std::size_t at = 0; at < 3; ++at)
        matrix.columns[at] = with_w(xyz(matrix.columns[at]) + v * (parts[at] * factor), 0);
}

/// `damping` resists the bone's own rotation, and so counts as mass in both of its freedoms.
void find_freedoms(SpringEquation& equation, float damping) {
    const auto resisted = [&](const Float3& v) {
        return transform_direction(equation.inertia, v) + v * damping;
    };
    const auto of_unit_mass = [&](const Float3& v) {
        return v * (1 / std::sqrt(std::max(dot(v, resisted(v)), 1.0F)));
    };
    const Float3 side = perpendicular(equation.direction, {});
    const Float3 first = of_unit_mass(side);
    const Float3 other = cross(equation.direction, side);
    equation.freedoms[0] = first;
    equation.freedoms[1] = of_unit_mass(other - first * dot(other, resisted(first)));
}

/// The change in a bone's deflection, if its head shifts by so much.
Float3 response(const SpringEquation& equation, const Float3& head_shift) {
    const Float3 push = equation.momentum + equation.spring -
                        transform_direction(equation.inertia, head_shift + equation.stretch);
    const auto& [first, second] = equation.freedoms;
    return equation.stretch + first * dot(first, push) + second * dot(second, push);
}

/// Gives the bone above what this one's freedoms do not absorb.
void pass_up(const SpringEquation& equation, SpringEquation& above) {
    above.momentum = above.momentum + equation.momentum -
                     transform_direction(equation.inertia, response(equation, {}));
    for (std::size_t at = 0; at < 3; ++at)
        above.inertia.columns[at] =
            with_w(xyz(above.inertia.columns[at]) + xyz(equation.inertia.columns[at]), 0);
    for (const Float3& freedom : equation.freedoms)
        add_outer_product(above.inertia, transform_direction(equation.inertia, freedom), -1);
}

}  // namespace
}  // namespace solving

void Springs::simulate(const Step& step) {
    for (Bone& bone : bones_) bone.equation.contact = {};
    gather_forces(step);
    if (!move_bones(step)) return;
    // Again, so that the rest of each chain feels the contacts that were found.
    gather_forces(step);
    move_bones(step);
}

void Springs::gather_forces(const Step& step) {
    using namespace solving;
    const float square = step.seconds * step.seconds;
    for (Bone& bone : bones_) {
        if (!bone.swings) continue;
        SpringEquation& equation = bone.equation;
        const SpringSettings& settings = bone.settings;
        const Float3 axis = bone.axis.at(step.to);
        const Float3 bent = axis + bone.state.deflection;
        const float mass = 1 + settings.drag * step.seconds;
        equation.travel = bone.pending_travel + bone.travel * (step.to - step.from);
        equation.direction = unit_or(bent, unit_or(axis, {1, 0, 0}));
        equation.stretch = equation.direction * length(axis) - bent;
        equation.inertia = {{{mass, 0, 0, 0}, {0, mass, 0, 0}, {0, 0, mass, 0}}};
        equation.momentum =
            bone.state.velocity * step.seconds - equation.travel * mass +
            (step.gravity * settings.gravity_scale + step.wind * settings.drag) * square;
    }
    for (std::size_t at = bones_.size(); at-- > 0;) {
        Bone& bone = bones_[at];
        if (!bone.swings) continue;
        SpringEquation& equation = bone.equation;
        const float omega = 2 * std::numbers::pi_v<float> * bone.settings.frequency;
        const float load = bone.mass * bone.leverage;
        const float stiffness = omega * omega * load;
        equation.spring = bone.state.deflection * (-stiffness * square);
        // A bone that is too stiff or taut for the step gets the damping that keeps it stable.
        const float damping =
            std::max(2 * bone.settings.damping_ratio * omega * load * step.seconds,
                     (stiffness + bone.state.tension) * square - 0.25F);
        const float hold = contact_mass * (bone.mass + damping);
        add_outer_product(equation.inertia, equation.contact, hold);
        equation.momentum =
            equation.momentum + equation.contact * (hold * dot(equation.contact, equation.shift));
        find_freedoms(equation, damping);
        if (bone.driver != no_index) pass_up(equation, bones_[bone.driver].equation);
    }
}

/// Returns whether any bone met a collider or its limit.
bool Springs::move_bones(const Step& step) {
    using namespace solving;
    const auto head_offset = [&](const Bone& bone, const Bone& driver) {
        if (driver.child == bone.node)
            return driver.equation.head_offset + driver.result.deflection;
        const Float3 axis = driver.axis.at(step.to);
        const Float3 arm = bone.head.at(step.to) - driver.head.at(step.to);
        return driver.equation.head_offset - arm +
               rotate(rotation_between(axis, axis + driver.result.deflection), arm);
    };
    bool has_contact = false;
    for (Bone& bone : bones_) {
        if (!bone.swings) continue;
        SpringEquation& equation = bone.equation;
        Float3 head_shift{};
        if (bone.driver != no_index) {
            head_shift = bones_[bone.driver].equation.shift;
            equation.head_offset = head_offset(bone, bones_[bone.driver]);
        }
        const Float3 axis = bone.axis.at(step.to);
        const Float3 change = response(equation, head_shift);
        const Float3 free = unit_or(axis + bone.state.deflection + change, equation.direction);
        const Float3 direction = constrained(bone, free, step);
        equation.contact = unit_or(direction - free, {});
        has_contact = has_contact || dot(equation.contact, equation.contact) > 0;

        bone.result = {direction * length(axis) - axis};
        equation.shift = head_shift + bone.result.deflection - bone.state.deflection;
        if (step.seconds < 1e-6F) continue;
        bone.result.velocity = (equation.shift + equation.travel) * (1 / step.seconds);
        const Float3 pull =
            equation.momentum - transform_direction(equation.inertia, head_shift + change);
        bone.result.tension = up_to(
            std::abs(dot(pull, equation.direction)) / (length(axis) * step.seconds * step.seconds),
            1e9F);
    }
    return has_contact;
}

Float3 Springs::constrained(const Bone& bone, const Float3& free, const Step& step) const {
    using namespace solving;
    const Float3 head = bone.head.at(step.to) + bone.equation.head_offset;
    const Float3 axis = bone.axis.at(step.to);
    Float3 direction = free;
    if (bone.settings.max_angle < std::numbers::pi_v<float>) {
        const Float3 animated = unit_or(axis, free);
        const float cosine = std::cos(bone.settings.max_angle);
        if (dot(direction, animated) < cosine) direction = on_cone(animated, cosine, direction);
    }
    // Leaving one collider may enter another, or another part of the same capsule.
    bool was_inside = true;
    for (int pass = 0; pass < 4 && was_inside; ++pass) {
        was_inside = false;
        for (const auto& [collider, start, end] : capsules_)
            was_inside |=
                push_out(direction, length(axis), start.at(step.to) - head, end.at(step.to) - head,
                         (collider.radius + bone.settings.radius) * step.scale);
    }
    return direction;
}

}  // namespace sinew::runtime
