#include "edit/assemble.hpp"

#include <algorithm>
#include <set>

#include "animation/clip_time.hpp"
#include "animation/tracks.hpp"
#include "base/messages.hpp"
#include "edit/add_clips.hpp"
#include "edit/append_meshes.hpp"
#include "edit/choose_meshes.hpp"
#include "edit/vrm_properties.hpp"
#include "model/bounding_box.hpp"
#include "model/math.hpp"
#include "pose/clip_queries.hpp"
#include "skeleton/bind_pose.hpp"
#include "skeleton/hierarchy.hpp"
#include "skeleton/match_skeletons.hpp"

namespace sinew {
namespace {

/// For each instance of `more`, whether the character lacks its mesh. Another format has other
/// points and names, but as many triangles in the same place.
std::vector<bool> new_instances(const Character& character, const Character& more) {
    const auto boxes_of = [](const Character& owner) {
        const std::vector<Mat4> placements = find_bind_pose(owner).placements;
        std::vector<BoundingBox> boxes;
        for (const Mesh& mesh : owner.meshes)
            boxes.push_back(box_around(mesh.points, placements[boxes.size()]));
        return boxes;
    };
    const std::vector<BoundingBox> ours = boxes_of(character);
    const std::vector<BoundingBox> theirs = boxes_of(more);
    std::vector<bool> is_new;
    for (const Instance& other : more.instances) {
        const BoundingBox& box = theirs[other.mesh];
        const auto is_near = [&](const Vec3& a, const Vec3& b) {
            return glm::distance(a, b) <= 1e-3 * box.diagonal();
        };
        is_new.push_back(std::ranges::none_of(character.instances, [&](const Instance& own) {
            const Mesh& mesh = character.meshes[own.mesh];
            return mesh.triangle_count() == more.meshes[other.mesh].triangle_count() &&
                   is_near(ours[own.mesh].sides(), box.sides()) &&
                   is_near(ours[own.mesh].centre(), box.centre());
        }));
    }
    return is_new;
}

/// Whether they turn by like angles from their starts, which holds whatever their axes.
bool turn_alike(const Keys<Quat>& a, const Keys<Quat>& b, double duration) {
    return a.empty() || b.empty() ||
           std::ranges::all_of(std::array{0.23, 0.48, 0.81}, [&](double share) {
               const auto turned = [&](const Keys<Quat>& keys) {
                   return key_distance(sample(keys, 0), sample(keys, share * duration));
               };
               return std::abs(turned(a) - turned(b)) < 0.02;
           });
}

/// For each clip of `more`, the character's of that name, length and motion, or `no_index`.
std::vector<Index> same_clips(const Character& character, const Character& more) {
    const NodeMatches matches = match_skeletons(more, character);
    const auto agree = [&](const Clip& own, const Clip& other) {
        std::vector<const NodeTrack*> tracks(character.nodes.size());
        for (const NodeTrack& track : own.node_tracks) tracks[track.node] = &track;
        return std::ranges::all_of(other.node_tracks, [&](const NodeTrack& track) {
            const Index above = more.nodes[track.node].parent;
            if (matches[track.node].size() != 1 || above == no_index) return true;
            const Index node = matches[track.node][0];
            return tracks[node] == nullptr ||
                   matches[above] != std::vector{character.nodes[node].parent} ||
                   turn_alike(tracks[node]->rotation, track.rotation, own.duration);
        });
    };
    std::vector<Index> same;
    for (const Clip& clip : more.clips) {
        const auto found = std::ranges::find_if(character.clips, [&](const Clip& own) {
            return own.name == clip.name &&
                   std::abs(own.duration - clip.duration) < 1 / clip.rate && agree(own, clip);
        });
        same.push_back(found == character.clips.end()
                           ? no_index
                           : static_cast<Index>(found - character.clips.begin()));
    }
    return same;
}

/// For each node of the part, the character's or `no_index`. A node that only holds a mesh has
/// none.
std::vector<Index> shared_nodes(const Character& character, const Character& part) {
    const NodeMatches matches = match_skeletons(part, character);
    std::vector<bool> is_shared = joint_nodes(part);
    for (const Node& node : part.nodes) {
        if (node.parent != no_index) is_shared[node.parent] = true;
    }
    const std::vector<bool> carries = carrying_nodes(part);
    std::vector<Index> shared(part.nodes.size(), no_index);
    std::set<Index> taken;
    for (Index node = 0; node < shared.size(); ++node) {
        if (is_shared[node] && carries[node] && matches[node].size() > 1) {
            throw Error(ErrorCode::mismatch,
                        "its joint " + in_quotes(part.nodes[node].name) +
                            " could be several of the character's",
                        "Give those joints names of their own.");
        }
        if (is_shared[node] && matches[node].size() == 1 && taken.insert(matches[node][0]).second)
            shared[node] = matches[node][0];
    }
    const std::vector<bool> is_joint = joint_nodes(character);
    if (std::ranges::none_of(taken,
                             [&](Index node) { return is_joint[node] || !has_skin(character); })) {
        throw Error(ErrorCode::mismatch,
                    "it has no motion to add, and shares no joint with the character",
                    "Hang a prop on a joint with --attach FILE=JOINT.");
    }
    return shared;
}

/// For each node of the part, from its space to that of the character's node. These are identities
/// unless both stand alike with other axes in their joints, as two exporters may leave them.
std::vector<Mat4> axis_changes(const Character& character, const Character& part,
                               std::span<const Index> shared, Report& report) {
    const std::vector<Mat4> ours = find_bind_pose(character).world;
    const std::vector<Mat4> theirs = find_bind_pose(part).world;
    const std::vector<bool> is_joint = joint_nodes(part);
    std::size_t bones = 0;
    std::size_t like_in_joint = 0;
    std::size_t like_in_world = 0;
    for (Index node = 0; node < shared.size(); ++node) {
        const Index above = part.nodes[node].parent;
        if (shared[node] == no_index || above == no_index || shared[above] == no_index ||
            !is_joint[above])
            continue;
        const glm::dvec4 place = ours[shared[node]][3];
        const double slack = 0.02 * glm::distance(place, ours[shared[above]][3]);
        if (slack < 1e-6) continue;
        ++bones;
        like_in_world += glm::distance(place, theirs[node][3]) < slack ? 1 : 0;
        like_in_joint +=
            glm::distance(place, ours[shared[above]] * inverse_or_identity(theirs[above]) *
                                     theirs[node][3]) < slack
                ? 1
                : 0;
    }
    std::vector<Mat4> changes(shared.size(), Mat4(1.0));
    if (2 * std::max(like_in_joint, like_in_world) < bones)
        report.lose("foreign-part",
                    "the part was made for a skeleton with other bones, and may not fit");
    for (Index node = 0;
         node < shared.size() && like_in_world > like_in_joint && 2 * like_in_world >= bones;
         ++node) {
        if (shared[node] != no_index)
            changes[node] = inverse_or_identity(ours[shared[node]]) * theirs[node];
    }
    return changes;
}

/// Gives the part's nodes other axes, and leaves its meshes where they were.
void change_axes(Character& part, std::vector<Mat4> changes) {
    for (Instance& instance : part.instances) {
        if (changes[instance.node] == Mat4(1.0)) continue;
        part.nodes.push_back({part.meshes[instance.mesh].name, instance.node});
        changes.emplace_back(1.0);
        instance.node = static_cast<Index>(part.nodes.size() - 1);
    }
    for (Mesh& mesh : part.meshes) {
        for (Joint& joint : mesh.skin ? std::span(mesh.skin->joints) : std::span<Joint>())
            joint.inverse_bind = changes[joint.node] * joint.inverse_bind;
    }
    const auto outer_of = [&](Index node) {
        return part.nodes[node].parent == no_index ? Mat4(1.0) : changes[part.nodes[node].parent];
    };
    const auto is_changed = [&](Index node) {
        return outer_of(node) != Mat4(1.0) || changes[node] != Mat4(1.0);
    };
    for (Clip& clip : part.clips) {
        for (NodeTrack& track : clip.node_tracks) {
            if (is_changed(track.node))
                transform_track(track, part.nodes[track.node].local,
                                similarity(outer_of(track.node)),
                                similarity(inverse_or_identity(changes[track.node])));
        }
    }
    for (Index node = 0; node < part.nodes.size(); ++node) {
        Transform& local = part.nodes[node].local;
        if (is_changed(node))
            local = Transform::from_matrix(outer_of(node) * local.matrix() *
                                           inverse_or_identity(changes[node]));
    }
}

/// Whether `parent`, which the part has above the node, is a joint that the character left out
/// there.
bool belongs_under(const Character& character, const std::vector<bool>& is_joint, Index node,
                   Index parent) {
    const std::vector<Node>& nodes = character.nodes;
    const Index present = nodes[node].parent;
    if (parent == present || is_below(nodes, parent, node)) return false;
    Index joint_above = present;
    while (joint_above != no_index && !is_joint[joint_above])
        joint_above = nodes[joint_above].parent;
    return joint_above == no_index ||
           (parent != joint_above && is_below(nodes, parent, joint_above));
}

/// Keeps the node's keys as they were beside its stored transform.
void move_under(Character& character, Index node, Index parent, const Transform& local) {
    Node& own = character.nodes[node];
    const Transform change = similarity(local.matrix() * inverse_or_identity(own.local.matrix()));
    for (Clip& clip : character.clips) {
        const auto track = std::ranges::find(clip.node_tracks, node, &NodeTrack::node);
        if (track != clip.node_tracks.end()) transform_track(*track, own.local, change);
    }
    own.parent = parent;
    own.local = local;
}

/// Fills the gaps in `nodes` with new nodes. Returns, for each node of the part, whether the
/// character took its transform.
std::vector<bool> merge_nodes(Character& character, const Character& part,
                              std::vector<Index>& nodes) {
    const std::vector<bool> is_their_joint = joint_nodes(part);
    std::vector<bool> is_joint = joint_nodes(character);
    std::vector<bool> is_taken(part.nodes.size(), true);
    for (Index node = 0; node < part.nodes.size(); ++node) {
        const Index above = part.nodes[node].parent;
        const Index parent = above == no_index ? no_index : nodes[above];
        if (nodes[node] == no_index) {
            nodes[node] = static_cast<Index>(character.nodes.size());
            character.nodes.emplace_back(part.nodes[node]).parent = parent;
            is_joint.push_back(is_their_joint[node]);
        } else if (parent != no_index && is_their_joint[above] &&
                   belongs_under(character, is_joint, nodes[node], parent)) {
            move_under(character, nodes[node], parent, part.nodes[node].local);
        } else {
            is_taken[node] = false;
        }
    }
    return is_taken;
}

void merge_clip(Clip& own, Clip clip) {
    for (const NodeTrack& track : clip.node_tracks) track_for(own, track.node) = track;
    std::ranges::move(clip.morph_tracks, std::back_inserter(own.morph_tracks));
    std::ranges::move(clip.visibility_tracks, std::back_inserter(own.visibility_tracks));
    own.loops = own.loops || clip.loops;
    for (const ClipEvent& event : clip.events) {
        const auto is_it = [&](const ClipEvent& one) {
            return one.name == event.name && std::abs(one.time - event.time) < 1e-4;
        };
        if (std::ranges::none_of(own.events, is_it)) own.events.push_back(event);
    }
    fit_events(own);
}

void report_vrm_settings(const Character& part, Report& report) {
    if (scene_property(part, vrm_settings_name) != nullptr)
        report.warn("vrm-left-out", "left out its VRM expressions, springs and constraints");
}

}  // namespace

bool has_new_mesh(const Character& character, const Character& more) {
    return !more.instances.empty() && std::ranges::count(new_instances(character, more), true) > 0;
}

bool has_new_clip(const Character& character, const Character& more) {
    const std::vector<Index> same = same_clips(character, more);
    for (std::size_t clip = 0; clip < same.size(); ++clip) {
        if (same[clip] == no_index && moves(more.clips[clip])) return true;
    }
    return false;
}

void add_part(Character& character, Character part, Report& report) {
    std::vector<Index> nodes = shared_nodes(character, part);
    const std::vector<Index> same = same_clips(character, part);
    change_axes(part, axis_changes(character, part, nodes, report));
    nodes.resize(part.nodes.size(), no_index);
    const std::vector<bool> is_new = new_instances(character, part);
    report.note("part-repeated", "left out meshes that the character has already",
                static_cast<std::size_t>(std::ranges::count(is_new, false)));
    keep_instances(part, is_new);

    // The nodes of meshes that the part does not hold, or that the character has, add nothing.
    const NodeMatches namesakes = match_skeletons(part, character);
    std::vector<bool> is_needed = joint_nodes(part);
    for (const Instance& instance : part.instances) is_needed[instance.node] = true;
    mark_ancestors(part.nodes, is_needed);
    for (Index node = 0; node < nodes.size(); ++node) {
        if (nodes[node] == no_index && namesakes[node].size() == 1 &&
            std::ranges::count(nodes, namesakes[node][0]) == 0 &&
            (!is_needed[node] ||
             std::ranges::count(character.instances, namesakes[node][0], &Instance::node) == 0))
            nodes[node] = namesakes[node][0];
    }
    const std::vector<bool> is_taken = merge_nodes(character, part, nodes);
    report.note("part-added", "added the meshes of a part", part.instances.size());
    report_vrm_settings(part, report);
    append_meshes(character, part, nodes);
    std::vector<Clip> added;
    for (std::size_t at = 0; at < same.size(); ++at) {
        Clip& clip = part.clips[at];
        std::erase_if(clip.node_tracks, [&](const NodeTrack& track) {
            return same[at] != no_index && !is_taken[track.node];
        });
        for (NodeTrack& track : clip.node_tracks) track.node = nodes[track.node];
        if (same[at] != no_index) {
            merge_clip(character.clips[same[at]], std::move(clip));
        } else if (moves(clip)) {
            added.push_back(std::move(clip));
        }
    }
    append_clips(character, std::move(added), report);
    put_parents_first(character);
}

void attach_prop(Character& character, Character prop, Index joint, std::string name,
                 Report& report) {
    if (prop.instances.empty())
        throw Error(ErrorCode::mismatch, "it has no mesh to attach",
                    "Name a file that holds the prop.");
    report.note("prop-clips", "left out the clips of a prop",
                static_cast<std::size_t>(std::ranges::count_if(
                    prop.clips, [](const Clip& clip) { return moves(clip); })));
    const Mat4 above = find_bind_pose(character).world[joint];
    const auto socket = static_cast<Index>(character.nodes.size());
    character.nodes.push_back(
        {std::move(name), joint, {.scale = similarity(inverse_or_identity(above)).scale}});
    std::vector<Index> nodes;
    for (Node& node : prop.nodes) {
        node.parent = node.parent == no_index ? socket : nodes[node.parent];
        nodes.push_back(static_cast<Index>(character.nodes.size()));
        character.nodes.push_back(std::move(node));
    }
    report_vrm_settings(prop, report);
    append_meshes(character, prop, nodes);
}

}  // namespace sinew
