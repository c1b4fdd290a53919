#include <algorithm>

#include "runtime/match_nodes.hpp"
#include "sinew/runtime/math.hpp"

// A file's stored pose is often a frame of a clip, so its rotations say nothing of the rest pose.
// Its translations do: they are the bones, in the axes of their parents.
namespace sinew::runtime {
namespace {

/// A bone may differ by this share of its length, or else by this share of the skeleton's size.
constexpr float bone_tolerance = 0.05F;
constexpr float size_tolerance = 0.0025F;

void widen_box(Box& box, const Float3& v) {
    box = {{std::min(box.low.x, v.x), std::min(box.low.y, v.y), std::min(box.low.z, v.z)},
           {std::max(box.high.x, v.x), std::max(box.high.y, v.y), std::max(box.high.z, v.z)}};
}

float gap_between(const Box& a, const Box& b) {
    Box gaps{};
    widen_box(gaps, a.low - b.high);
    widen_box(gaps, b.low - a.high);
    return length(gaps.high);
}

/// What is known of a file's nodes, at rest and over all its clips.
struct SkeletonSurvey {
    SkeletonSurvey(const Asset& whole, const std::vector<bool>& is_matched)
        : asset(whole), model(whole.parents.size()), is_keyed(whole.parents.size()) {
        local_to_model(asset, asset.stored_locals.span(), model);
        for (const Transform& local : asset.stored_locals)
            offsets.push_back({xyz(local.translation), xyz(local.translation)});
        for (const Clip& clip : asset.clips) add_clip(clip);
        for (const std::uint32_t parent : asset.parents) {
            if (parent == no_index || is_matched[parent]) {
                links.push_back({parent});
                continue;
            }
            const Link& above = links[parent];
            links.push_back({above.ancestor,
                             product(above.matrix, matrix_of(asset.stored_locals[parent])),
                             is_keyed[parent] ? parent : above.keyed_node});
        }
    }

    void add_clip(const Clip& clip) {
        const auto add = [&](std::uint32_t target, const Float3& value) {
            const std::uint32_t node = target / targets_per_node;
            if (node >= offsets.size()) return;
            is_keyed[node] = true;
            if (target % targets_per_node == 0) widen_box(offsets[node], value);
        };
        for (const Constant& constant : clip.constants) add(constant.target, xyz(constant.value));
        for (const Track& track : clip.tracks) {
            const auto steps = [&](int axis) {
                return static_cast<float>((1U << track.widths[axis]) - 1);
            };
            add(track.target, track.low);
            add(track.target, track.low + Float3{track.step.x * steps(0), track.step.y * steps(1),
                                                 track.step.z * steps(2)});
        }
    }

    /// From a node's parent up to its nearest ancestor that both files have.
    struct Link {
        std::uint32_t ancestor = no_index;
        Matrix matrix = identity_matrix;
        std::uint32_t keyed_node = no_index;  ///< One on the way that a clip moves.
    };

    const Asset& asset;
    std::vector<Matrix> model;
    std::vector<bool> is_keyed;
    std::vector<Box> offsets;  ///< Around every translation that each node is given.
    std::vector<Link> links;
};

/// The nodes that have weights. With no skin, those where the hierarchy branches stand in for them.
std::vector<bool> weighted_nodes(const Asset& asset) {
    std::vector<bool> is_weighted(asset.parents.size());
    bool has_skin = false;
    for (const Mesh& mesh : asset.meshes) {
        for (const Influences& four : mesh.influences) {
            for (std::size_t slot = 0; slot < 4; ++slot) {
                const std::uint32_t node = mesh.joints[four.joints[slot]].node;
                if (four.weights[slot] != 0 && node != no_index)
                    is_weighted[node] = has_skin = true;
            }
        }
    }
    std::vector<bool> has_child(asset.parents.size());
    for (const std::uint32_t parent : asset.parents) {
        if (has_skin || parent == no_index) continue;
        is_weighted[parent] = has_child[parent];
        has_child[parent] = true;
    }
    return is_weighted;
}

/// The nodes whose translation is a bone: below a weighted node, and at or above another. That
/// leaves out the hips and a rig's controls, which a clip may hold anywhere.
std::vector<bool> bone_ends(const Asset& asset) {
    std::vector<bool> carries = weighted_nodes(asset);
    std::vector<bool> is_bone(carries.size());
    for (std::size_t node = 0; node < carries.size(); ++node) {
        const std::uint32_t parent = asset.parents[node];
        is_bone[node] = parent != no_index && (carries[parent] || is_bone[parent]);
    }
    if (asset.meshes.empty()) return is_bone;
    for (std::size_t node = carries.size(); node-- > 0;) {
        if (carries[node] && asset.parents[node] != no_index) carries[asset.parents[node]] = true;
        is_bone[node] = is_bone[node] && carries[node];
    }
    return is_bone;
}

float skeleton_size(std::span<const Matrix> model, const std::vector<bool>& is_counted) {
    Box box{};
    for (std::size_t node = 0; node < model.size(); ++node) {
        if (is_counted[node]) widen_box(box, position_of(model[node]));
    }
    return length(box.high - box.low);
}

bool is_same_space(const Matrix& a, const Matrix& b, float size) {
    for (std::size_t column = 0; column < 4; ++column) {
        const float unit = column < 3 ? length(xyz(a.columns[column])) : size;
        if (!(length(xyz(a.columns[column]) - xyz(b.columns[column])) <= size_tolerance * unit))
            return false;
    }
    return true;
}

/// Rigs of different makers still share names such as `root` and `Hips`. A subset has most of the
/// joints that the library moves, or else most of the character's bones.
bool shares_most_joints(const SkeletonSurvey& library, std::span<const std::uint32_t> matches,
                        const std::vector<bool>& is_bone) {
    const bool has_keys = std::count(library.is_keyed.begin(), library.is_keyed.end(), true) > 0;
    std::ptrdiff_t lead = 0;  // Of the library's joints that are matched, over those that are not.
    std::ptrdiff_t matched_bones = 0;
    for (std::size_t node = 0; node < matches.size(); ++node) {
        const bool is_matched = matches[node] != no_index;
        if (has_keys ? library.is_keyed[node] : library.asset.node_kinds[node] == NodeKind::bone)
            lead += is_matched ? 1 : -1;
        if (is_matched && is_bone[matches[node]]) ++matched_bones;
    }
    return lead >= 0 || 2 * matched_bones > std::count(is_bone.begin(), is_bone.end(), true);
}

std::vector<bool> matched_nodes(std::span<const std::uint32_t> matches) {
    std::vector<bool> is_matched;
    for (const std::uint32_t match : matches) is_matched.push_back(match != no_index);
    return is_matched;
}

std::vector<bool> nodes_among(std::span<const std::uint32_t> matches, const Asset& character) {
    std::vector<bool> is_matched(character.parents.size());
    for (const std::uint32_t match : matches) {
        if (match != no_index) is_matched[match] = true;
    }
    return is_matched;
}

struct SkeletonComparison {
    SkeletonComparison(const Asset& library, const Asset& character,
                       std::span<const std::uint32_t> node_matches)
        : matches(node_matches),
          ours(library, matched_nodes(matches)),
          theirs(character, nodes_among(matches, character)),
          is_bone(bone_ends(character)),
          size(skeleton_size(theirs.model, is_bone)) {}

    /// Such as the node of a mesh, which each exporter puts in its own place.
    [[nodiscard]] bool is_still_and_no_joint(std::uint32_t node) const {
        return !ours.is_keyed[node] && !is_bone[matches[node]] &&
               theirs.asset.node_kinds[matches[node]] != NodeKind::bone;
    }

    /// For a node of the library that has a match.
    [[nodiscard]] SkeletonDifference difference_at(std::uint32_t node) const {
        const Asset& character = theirs.asset;
        const std::uint32_t match = matches[node];
        const SkeletonSurvey::Link& our = ours.links[node];
        const SkeletonSurvey::Link& their = theirs.links[match];
        const bool has_same_ancestor =
            our.ancestor == no_index
                ? their.ancestor == no_index
                : their.ancestor != no_index && matches[our.ancestor] == their.ancestor;
        if (!has_same_ancestor) return {BindStatus::different_hierarchy, node};
        if (our.keyed_node != no_index) return {BindStatus::different_hierarchy, our.keyed_node};

        // A library of one limb may start at a joint, with nothing above it.
        const bool is_limb = ours.asset.parents[node] == no_index && is_bone[match];
        if (!is_limb && !is_same_space(our.matrix, their.matrix, size))
            return {BindStatus::different_hierarchy, node};
        if (!is_bone[match]) return {};
        const float scale = length(xyz(theirs.model[character.parents[match]].columns[0]));
        const float bone = length(xyz(character.stored_locals[match].translation)) * scale;
        if (!(gap_between(ours.offsets[node], theirs.offsets[match]) * scale <=
              std::max(bone_tolerance * bone, size_tolerance * size)))
            return {BindStatus::different_rest_pose, node};
        return {};
    }

    std::span<const std::uint32_t> matches;
    SkeletonSurvey ours;
    SkeletonSurvey theirs;
    std::vector<bool> is_bone;
    float size;
};

}  // namespace

void unmatch_misplaced_nodes(const Asset& library, const Asset& character,
                             std::span<std::uint32_t> matches) {
    // It sees each change, so what is below a node that loses its match is misplaced too.
    const SkeletonComparison comparison(library, character, matches);
    for (std::uint32_t node = 0; node < matches.size(); ++node) {
        if (matches[node] != no_index && comparison.is_still_and_no_joint(node) &&
            comparison.difference_at(node).status != BindStatus::ok)
            matches[node] = no_index;
    }
}

SkeletonDifference compare_skeletons(const Asset& library, const Asset& character,
                                     std::span<const std::uint32_t> matches) {
    const SkeletonComparison comparison(library, character, matches);
    if (!shares_most_joints(comparison.ours, matches, comparison.is_bone))
        return {BindStatus::no_common_joint};
    for (std::uint32_t node = 0; node < matches.size(); ++node) {
        if (matches[node] == no_index) continue;
        const SkeletonDifference difference = comparison.difference_at(node);
        if (difference.status != BindStatus::ok) return difference;
    }
    return {};
}

}  // namespace sinew::runtime
