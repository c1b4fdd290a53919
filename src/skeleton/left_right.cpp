#include "skeleton/left_right.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "skeleton/hierarchy.hpp"

namespace sinew {
namespace {

using Marks = std::pair<std::string_view, std::string_view>;

constexpr std::array<Marks, 13> side_marks{{{"Left", "Right"},
                                            {"left", "right"},
                                            {"LEFT", "RIGHT"},
                                            {"左", "右"},
                                            {"Ｌ", "Ｒ"},
                                            {"Lf", "Rt"},
                                            {"lf", "rt"},
                                            {"LF", "RT"},
                                            {"Lt", "Rt"},
                                            {"lt", "rt"},
                                            {"LT", "RT"},
                                            {"L", "R"},
                                            {"l", "r"}}};

bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/// A short mark must not be a piece of a word, as the `L` of `Leg` and the `l` of `heel` are.
bool stands_apart(std::string_view name, std::size_t at, std::string_view mark) {
    if (mark.size() > 2) return true;
    const std::size_t end = at + mark.size();
    return !(end < name.size() && is_lower(name[end])) &&
           !(at > 0 && is_lower(name[at - 1]) && is_lower(mark[0]));
}

struct Match {
    double cost = 0;
    Index a = 0;
    Index b = 0;

    auto operator<=>(const Match&) const = default;
};

/// Takes the cheapest first.
void take(std::vector<Match> matches, std::vector<Index>& partners) {
    std::ranges::sort(matches);
    for (const auto& [cost, a, b] : matches) {
        if (partners[a] != no_index || partners[b] != no_index) continue;
        partners[a] = b;
        partners[b] = a;
    }
}

}  // namespace

std::vector<std::string> right_hand_names(std::string_view name) {
    std::vector<std::string> names;
    std::string all_swapped;
    const std::span<const Marks> known = side_marks;
    for (std::size_t at = 0; at < name.size();) {
        const auto marks = std::ranges::find_if(known, [&](const Marks& one) {
            return name.substr(at).starts_with(one.first) && stands_apart(name, at, one.first);
        });
        if (marks == known.end()) {
            all_swapped += name[at++];
            continue;
        }
        if (names.size() < 8)
            names.push_back(std::string(name).replace(at, marks->first.size(), marks->second));
        all_swapped += marks->second;
        at += marks->first.size();
    }
    if (names.size() > 1) names.push_back(all_swapped);
    return names;
}

std::string with_other_side(std::string name) {
    for (const auto& [left, right] : side_marks) {
        for (const auto& [from, to] : {Marks(left, right), Marks(right, left)}) {
            for (std::size_t at = name.find(from); at != std::string::npos;
                 at = name.find(from, at + 1)) {
                const bool starts_word = at == 0 || !is_lower(name[at - 1]) || !is_lower(from[0]);
                if (starts_word && stands_apart(name, at, from))
                    return name.replace(at, from.size(), to);
            }
        }
    }
    return name;
}

std::vector<JointPair> pairs_by_name(const std::vector<Node>& nodes) {
    constexpr std::size_t most_namesakes = 16;
    std::map<std::string_view, std::vector<Index>> by_name;
    for (Index node = 0; node < nodes.size(); ++node) {
        std::vector<Index>& namesakes = by_name[nodes[node].name];
        if (namesakes.size() < most_namesakes) namesakes.push_back(node);
    }
    std::vector<JointPair> pairs;
    for (Index left = 0; left < nodes.size(); ++left) {
        for (const std::string& name : right_hand_names(nodes[left].name)) {
            for (const auto found = by_name.find(name);
                 const Index right :
                 found == by_name.end() ? std::span<const Index>() : found->second)
                pairs.push_back({left, right});
        }
    }
    return pairs;
}

double Plane::height(const Vec3& point) const {
    return glm::dot(normal, point) - offset;
}

Vec3 Plane::reflect(const Vec3& point) const {
    return point - normal * (2 * height(point));
}

Vec3 Plane::reflect_direction(const Vec3& direction) const {
    return glm::reflect(direction, normal);
}

std::vector<Index> pair_joints(const std::vector<Node>& nodes, std::span<const Mat4> world,
                               const std::vector<bool>& is_joint, std::span<const JointPair> named,
                               const Plane& plane, double size) {
    const auto height = [&](Index node) { return plane.height(Vec3(world[node][3])) / size; };
    const auto gap = [&](Index a, Index b) {
        return glm::distance(plane.reflect(Vec3(world[a][3])), Vec3(world[b][3])) / size;
    };
    // Nodes in one place, such as a joint and a mesh of its name, are told apart by their depth.
    const std::vector<std::size_t> depths = node_depths(nodes);
    const auto match = [&](Index a, Index b) {
        const auto [shallow, deep] = std::minmax(depths[a], depths[b]);
        return Match{gap(a, b) + 0.01 * static_cast<double>(deep - shallow), a, b};
    };
    std::vector<Index> partners(nodes.size(), no_index);
    std::vector<Match> matches;
    matches.reserve(named.size());
    for (const auto& [left, right] : named) matches.push_back(match(left, right));
    take(std::exchange(matches, {}), partners);

    std::array<std::vector<Index>, 2> sides;
    for (Index node = 0; node < nodes.size(); ++node) {
        if (is_joint[node] && partners[node] == no_index && std::abs(height(node)) > 1e-3)
            sides[height(node) > 0 ? 0 : 1].push_back(node);
    }
    for (const Index left : sides[0]) {
        for (const Index right : sides[1]) {
            if (gap(left, right) < std::min({0.05, height(left), -height(right)}))
                matches.push_back(match(left, right));
        }
    }
    take(std::move(matches), partners);

    for (Index node = 0; node < nodes.size(); ++node) {
        if (partners[node] == no_index && std::abs(height(node)) < 0.02) partners[node] = node;
    }
    return partners;
}

}  // namespace sinew
