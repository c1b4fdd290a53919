#include "edit/space.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "avatar/settings.hpp"
#include "check/rules/anatomy.hpp"
#include "check/rules/rules.hpp"
#include "model/bounding_box.hpp"
#include "model/math.hpp"

namespace sinew::rules {
namespace {

// These are heuristics, which tests/check/characters_test.cpp holds to no false warning.

// In metres: from a mouse to a dinosaur. A figure 100 times off a person's size is outside it.
constexpr double least_size = 0.05;
constexpr double most_size = 20;
/// Half of `most_size`, so that a repair is offered only if it lands well inside the range.
constexpr double most_repaired_size = 10;
// In metres: from a child to an adult with raised arms.
constexpr double least_human_size = 1;
constexpr double most_human_size = 2.5;

/// Fewer weighted joints than a spine, a head and four limbs need are a prop or a part.
constexpr std::ptrdiff_t least_figure_joints = 12;
/// Of its extent in Y: a figure may be a little deeper than it is tall.
constexpr double least_height_share = 0.8;
// Of its extent along an axis: how far from 0 a figure ends if it stands there, and if it does not.
constexpr double on_floor_share = 0.05;
constexpr double off_floor_share = 0.1;

// Cosines of the angle between the body and an axis.
constexpr double along_axis_cosine = 0.9;          ///< 26 degrees: a stoop or a stride.
constexpr double animal_along_axis_cosine = 0.98;  ///< 11 degrees: an animal's leans by nature.
constexpr double upright_cosine = 0.7;             ///< 45 degrees: more standing than lying.
constexpr double vertical_cosine = 0.85;           ///< 32 degrees: well short of a diagonal.

/// Of the figure's size: joints nearer together than this are both on its centre line.
constexpr double least_pair_gap = 0.02;
/// 45 degrees: a pair lies more across the figure than along it.
constexpr double sideways_cosine = 0.7;

Repair changing_space(std::string description, const SpaceChange& change) {
    return {std::move(description), [change](Character& character) {
                const std::vector<Vec3> before = points_in(character, stored_pose(character));
                change_space(character, change, change);
                return farthest(before, points_in(character, stored_pose(character)));
            }};
}

/// The shortest turn that takes an axis other than +Y to +Y.
Mat3 standing_up(const Vec3& axis) {
    if (axis.y < 0) return {1, 0, 0, 0, -1, 0, 0, 0, -1};
    const Mat3 turn =
        glm::mat3_cast(glm::angleAxis(glm::radians(90.0), glm::cross(axis, Vec3(0, 1, 0))));
    return {glm::round(turn[0]), glm::round(turn[1]), glm::round(turn[2])};
}

/// Where names tell nothing: a whole figure that is tall along Z and has its feet at Z = 0, with
/// no floor at Y = 0, comes from a Z-up scene. Zero for any other.
Vec3 up_from_floor(const CheckContext& context) {
    if (std::ranges::count(context.is_weighted, true) < least_figure_joints) return Vec3(0);
    const BoundingBox box = box_around(context.figure);
    const Vec3 gap = glm::abs(glm::abs(box.centre()) - box.sides() / 2.0);
    const bool is_z_up = box.sides().z > least_height_share * box.sides().y &&
                         gap.z < on_floor_share * box.sides().z &&
                         gap.y > off_floor_share * box.sides().y;
    return is_z_up ? Vec3(0, 0, box.centre().z < 0 ? -1 : 1) : Vec3(0);
}

}  // namespace

Faults scale(const CheckContext& context) {
    if (context.size < 1e-9 || (context.size >= least_size && context.size <= most_size)) return {};
    Fault fault{warning, fmt::format("the figure measures {:.4g} m", context.size)};
    // Captures come in all sorts of units, so there a factor must give a person's size.
    const bool has_unit = context.character.origin.traits.has_unit;
    if (!has_unit) fault.message += " (a BVH states no unit: --input-scale names it)";
    // Centimetres are by far the commonest cause, and millimetres the next.
    for (const double factor : {0.01, 100.0, 0.001, 1000.0, 1e-4, 1e4}) {
        const double repaired = context.size * factor;
        if (repaired < least_size || repaired > most_repaired_size) continue;
        if (!has_unit && (repaired < least_human_size || repaired > most_human_size)) continue;
        fault.message += fmt::format(", and may be {:g} times too {}", std::max(factor, 1 / factor),
                                     factor < 1 ? "large" : "small");
        fault.repair =
            changing_space(fmt::format("scaled everything by {:g}", factor), {Mat3(1.0), factor});
        break;
    }
    return {fault};
}

Faults up_axis(const CheckContext& context) {
    const BodyAxis body_axis(context);
    const Vec3 up =
        body_axis.top.empty() ? up_from_floor(context) : body_axis.up(context.test_poses[0].world);
    const Vec3 axis = nearest_axis(up);
    // An animal carries its head ahead of its feet as well as above them.
    const double least_cosine = context.roles.is_whole() || joints_called(context, {"tail"}).empty()
                                    ? along_axis_cosine
                                    : animal_along_axis_cosine;
    if (axis.y > 0 || glm::dot(up, axis) < least_cosine) return {};
    // The clips may stand it up.
    const auto upright = std::ranges::count_if(context.test_poses, [&](const TestPose& test_pose) {
        return test_pose.clip != no_index && body_axis.up(test_pose.world).y > upright_cosine;
    });
    if (2 * upright >= std::ssize(context.test_poses)) return {};

    const std::string name =
        fmt::format("{}{}", axis.x + axis.y + axis.z < 0 ? '-' : '+', "XYZ"[main_axis(axis)]);
    return {{warning,
             fmt::format("the figure's head points along {}, not +Y", name),
             1,
             {.node = body_axis.top.empty() ? "" : context.character.nodes[body_axis.top[0]].name},
             {},
             changing_space(fmt::format("turned {} to +Y", name), {standing_up(axis)})}};
}

Faults vrm_facing(const CheckContext& context) {
    if (!avatar::faces_backward(context.character)) return {};
    return {{.severity = note,
             .message = "the figure faces -Z, as VRM 0.x stores it, and not +Z",
             .repair = changing_space("rotated it to face +Z", {avatar::half_turn})}};
}

Faults mirrored(const CheckContext& context) {
    const std::vector<JointPair> pairs = paired_joints(context);
    if (pairs.empty()) return {};
    const BindPose bound = find_bind_pose(context.character);
    const std::vector<Mat4>& world = bound.world;
    const Vec3 body_axis = BodyAxis(context).up(world);
    if (body_axis == Vec3(0)) return {};
    const std::vector<Vec3> figure = bound_figure(context, bound);
    const Vec3 sides = box_around(figure).sides();
    const double size = sides[main_axis(sides)];
    const Vec3 legs = up_the_legs(context, world);
    const Vec3 rough_up = legs == Vec3(0) ? body_axis : legs;
    const Vec3 up = nearest_axis(rough_up);
    if (glm::dot(rough_up, up) < vertical_cosine) return {};
    // An animal carries its head ahead of its feet, and its toes may point any way.
    const bool is_animal = glm::dot(body_axis, up) < vertical_cosine;
    const Vec3 ahead = is_animal ? glm::normalize(body_axis - up * glm::dot(body_axis, up))
                                 : facing(context, world, figure, up, size);
    // A figure that faces +Z, with its head along +Y, has its left at +X.
    const Vec3 left = glm::cross(up, ahead);

    std::size_t sound = 0;
    std::vector<Index> crossed;
    for (const JointPair& pair : pairs) {
        const Vec3 across(world[pair.left][3] - world[pair.right][3]);
        const double clearly =
            std::max(least_pair_gap * size, sideways_cosine * glm::length(across));
        if (glm::dot(across, left) > clearly) ++sound;
        if (glm::dot(across, left) < -clearly) crossed.push_back(pair.left);
    }
    if (crossed.empty()) return {};
    Fault fault{
        warning,
        fmt::format("left is on the right in {} of {}, going by the way the {}", crossed.size(),
                    counted(pairs.size(), "joint pair"), is_animal ? "head points" : "feet point"),
        crossed.size(),
        {.node = context.character.nodes[crossed[0]].name}};
    if (sound == 0) {
        const std::vector<Mat4>& stored = context.test_poses[0].world;
        Vec3 across(0);
        for (const JointPair& pair : pairs)
            across += Vec3(stored[pair.left][3] - stored[pair.right][3]);
        const int axis = main_axis(across);
        Mat3 mirror(1.0);
        mirror[axis][axis] = -1;
        fault.repair =
            changing_space(fmt::format("mirrored everything in {}", "XYZ"[axis]), {mirror});
    }
    return {fault};
}

}  // namespace sinew::rules
