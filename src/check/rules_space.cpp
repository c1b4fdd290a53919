#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "check/rules.hpp"
#include "edit/space.hpp"
#include "model/math.hpp"

namespace sinew::rules {
namespace {

Repair changing_space(std::string description, const SpaceChange& change) {
    return {std::move(description), [change](Character& character) {
                const std::vector<Vec3> before = points_in(character, stored_pose(character));
                change_space(character, change, change);
                return farthest(before, points_in(character, stored_pose(character)));
            }};
}

/// The joints that have one of `words` in their names. Controls, which may be anywhere, are
/// passed over if there is a skin to tell them by.
std::vector<Index> joints_called(const Patient& patient,
                                 std::initializer_list<std::string_view> words) {
    std::vector<Index> weighted;
    std::vector<Index> all;
    for (Index node = 0; node < patient.is_joint.size(); ++node) {
        if (!patient.is_joint[node]) continue;
        const std::vector<std::string> own = words_of(patient.character.nodes[node].name);
        if (!has_word(own, words) || has_word(own, {"ik", "pole", "ctrl", "control"})) continue;
        all.push_back(node);
        if (patient.is_weighted[node]) weighted.push_back(node);
    }
    return weighted.empty() ? all : weighted;
}

Vec3 centre_of(std::span<const Index> nodes, const Probe& probe) {
    Vec3 sum(0);
    for (const Index node : nodes) sum += Vec3(probe.world[node][3]);
    return sum / static_cast<double>(nodes.size());
}

/// The line from a figure's feet to its head, as far as names tell.
struct Stature {
    std::vector<Index> top;
    std::vector<Index> bottom;

    explicit Stature(const Patient& patient)
        : top(joints_called(patient, {"head"})), bottom(joints_called(patient, {"foot", "ankle"})) {
        if (top.empty()) top = joints_called(patient, {"neck"});
        if (bottom.empty()) bottom = joints_called(patient, {"leg", "shin", "calf", "knee"});
        if (bottom.empty()) bottom = joints_called(patient, {"hips", "hip", "pelvis"});
    }

    /// Zero if it is not known.
    [[nodiscard]] Vec3 up(const Probe& probe) const {
        if (top.empty() || bottom.empty()) return Vec3(0);
        return unit_or(centre_of(top, probe) - centre_of(bottom, probe), Vec3(0));
    }
};

int main_axis(const Vec3& direction) {
    const Vec3 size = glm::abs(direction);
    if (size.x >= size.y && size.x >= size.z) return 0;
    return size.y >= size.z ? 1 : 2;
}

Vec3 nearest_axis(const Vec3& direction) {
    Vec3 axis(0);
    axis[main_axis(direction)] = direction[main_axis(direction)] < 0 ? -1 : 1;
    return axis;
}

/// The shortest turn that takes an axis other than +Y to +Y.
Mat3 standing_up(const Vec3& axis) {
    if (axis.y < 0) return {1, 0, 0, 0, -1, 0, 0, 0, -1};
    const Mat3 turn =
        glm::mat3_cast(glm::angleAxis(glm::radians(90.0), glm::cross(axis, Vec3(0, 1, 0))));
    return {glm::round(turn[0]), glm::round(turn[1]), glm::round(turn[2])};
}

/// From the middle of the shins to the middle of the soles, which stick out in front.
Vec3 shins_to_soles(std::span<const Vec3> figure, const Vec3& up) {
    const auto height_of = [&](const Vec3& point) { return glm::dot(point, up); };
    const auto [lowest, highest] = std::ranges::minmax(figure, {}, height_of);
    const double height = height_of(highest - lowest);
    glm::dvec4 soles(0);
    glm::dvec4 shins(0);
    for (const Vec3& point : figure) {
        const double above = height_of(point - lowest);
        if (above < 0.04 * height) soles += glm::dvec4(point, 1);
        if (above > 0.08 * height && above < 0.25 * height) shins += glm::dvec4(point, 1);
    }
    return soles.w > 0 && shins.w > 0 ? Vec3(soles / soles.w - shins / shins.w) : Vec3(0);
}

/// The way the feet point, or zero if they do not tell.
Vec3 facing(const Patient& patient, const Vec3& up) {
    const std::vector<Index> feet = joints_called(patient, {"foot", "ankle"});
    const std::vector<Index> toes = joints_called(patient, {"toe", "toes", "ball"});
    Vec3 ahead = feet.empty() || toes.empty()
                     ? shins_to_soles(patient.figure, up)
                     : centre_of(toes, patient.probes[0]) - centre_of(feet, patient.probes[0]);
    ahead -= up * glm::dot(ahead, up);
    return glm::length(ahead) > 0.015 * patient.size ? glm::normalize(ahead) : Vec3(0);
}

struct Pair {
    Index left = no_index;
    Index right = no_index;
};

/// Joints whose names differ only in their side.
std::vector<Pair> paired_joints(const Patient& patient) {
    const bool has_skin = std::ranges::count(patient.is_weighted, true) > 0;
    std::map<std::string, Pair> by_name;
    for (Index node = 0; node < patient.is_joint.size(); ++node) {
        if (!(has_skin ? patient.is_weighted : patient.is_joint)[node]) continue;
        std::vector<std::string> words = words_of(patient.character.nodes[node].name);
        const bool is_left = has_word(words, {"l", "left"});
        if (is_left == has_word(words, {"r", "right"})) continue;
        std::string rest;
        for (const std::string& word : words) {
            if (!has_word({&word, 1}, {"l", "left", "r", "right"})) rest += word + " ";
        }
        (is_left ? by_name[rest].left : by_name[rest].right) = node;
    }
    std::vector<Pair> pairs;
    for (const auto& [name, pair] : by_name) {
        if (pair.left != no_index && pair.right != no_index) pairs.push_back(pair);
    }
    return pairs;
}

}  // namespace

Faults scale(const Patient& patient) {
    const auto is_plausible = [](double size) { return size >= 0.05 && size <= 20; };
    if (patient.size < 1e-9 || is_plausible(patient.size)) return {};
    Fault fault{warning, fmt::format("the figure measures {:.4g} m", patient.size)};
    // Centimetres are by far the commonest cause, and millimetres the next.
    for (const double factor : {0.01, 100.0, 0.001, 1000.0, 1e-4, 1e4}) {
        if (!is_plausible(patient.size * factor) || patient.size * factor > 10) continue;
        fault.message += fmt::format(", and may be {:g} times too {}", std::max(factor, 1 / factor),
                                     factor < 1 ? "large" : "small");
        fault.repair = changing_space(fmt::format("scaled everything by {:g}", factor),
                                      {Mat3(1.0), factor});
        break;
    }
    return {fault};
}

Faults up_axis(const Patient& patient) {
    const Stature stature(patient);
    const Vec3 up = stature.up(patient.probes[0]);
    const Vec3 axis = nearest_axis(up);
    // An animal carries its head ahead of its feet as well as above them.
    const double least_cosine = joints_called(patient, {"tail"}).empty() ? 0.9 : 0.98;
    if (axis.y > 0 || glm::dot(up, axis) < least_cosine) return {};
    // The clips may stand it up.
    const auto upright = std::ranges::count_if(patient.probes, [&](const Probe& probe) {
        return probe.clip != no_index && stature.up(probe).y > 0.7;
    });
    if (2 * upright >= std::ssize(patient.probes)) return {};

    const std::string name =
        fmt::format("{}{}", axis.x + axis.y + axis.z < 0 ? '-' : '+', "XYZ"[main_axis(axis)]);
    return {{warning,
             fmt::format("the figure's head points along {}, not +Y", name),
             1,
             {.node = patient.character.nodes[stature.top[0]].name},
             {},
             changing_space(fmt::format("turned {} to +Y", name), {standing_up(axis)})}};
}

Faults mirrored(const Patient& patient) {
    const std::vector<Pair> pairs = paired_joints(patient);
    const Vec3 stature = Stature(patient).up(patient.probes[0]);
    if (pairs.empty() || stature == Vec3(0)) return {};
    const Vec3 up = nearest_axis(stature);
    // A figure that faces +Z, with its head along +Y, has its left at +X.
    const Vec3 left = glm::cross(up, facing(patient, up));

    const std::vector<Mat4>& world = patient.probes[0].world;
    std::size_t sound = 0;
    std::vector<Index> crossed;
    for (const Pair& pair : pairs) {
        const Vec3 across(world[pair.left][3] - world[pair.right][3]);
        const double clearly = std::max(0.02 * patient.size, 0.7 * glm::length(across));
        if (glm::dot(across, left) > clearly) ++sound;
        if (glm::dot(across, left) < -clearly) crossed.push_back(pair.left);
    }
    if (crossed.empty()) return {};
    Fault fault{warning,
                fmt::format("left is on the right in {} of {}, going by the way the feet point",
                            crossed.size(), counted(pairs.size(), "joint pair")),
                crossed.size(),
                {.node = patient.character.nodes[crossed[0]].name}};
    if (sound == 0) {
        const int axis = main_axis(left);
        Mat3 mirror(1.0);
        mirror[axis][axis] = -1;
        fault.repair = changing_space(fmt::format("mirrored everything in {}", "XYZ"[axis]), {mirror});
    }
    return {fault};
}

}  // namespace sinew::rules
