#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "avatar/renames.hpp"
#include "base/messages.hpp"
#include "check/rules/rules.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::rules {
namespace {

/// New names, by index, for the items that repeat a name. Items marked in `keeps` have first claim.
template <class Named>
std::map<Index, std::string> new_names(const std::vector<Named>& items,
                                       const std::vector<bool>& keeps) {
    std::map<std::string, Index> owners;
    for (Index at = 0; at < keeps.size(); ++at) {
        if (keeps[at]) owners.try_emplace(items[at].name, at);
    }
    for (Index at = 0; at < items.size(); ++at) owners.try_emplace(items[at].name, at);

    std::map<std::string, std::size_t> repeats;
    std::map<Index, std::string> renamed;
    for (Index at = 0; at < items.size(); ++at) {
        const std::string& name = items[at].name;
        if (name.empty() || owners[name] == at) continue;
        do {
            renamed[at] = fmt::format("{}_{}", name, ++repeats[name] + 1);
        } while (!owners.try_emplace(renamed[at], at).second);
    }
    return renamed;
}

/// `items_of` finds the same list in the character that is being repaired.
template <class Named, class ItemsOf>
void add_repeats(const std::vector<Named>& items, const std::map<Index, std::string>& renamed,
                 std::string_view noun, const ItemsOf& items_of, FindingPlace place,
                 Faults& faults) {
    if (renamed.empty()) return;
    std::set<std::string> distinct;
    std::vector<std::string> fresh;
    for (const auto& [at, name] : renamed) {
        distinct.insert(items[at].name);
        fresh.push_back(name);
    }
    const std::vector<std::string> names(distinct.begin(), distinct.end());
    faults.push_back(
        {warning,
         fmt::format("more than one {} is called {}, so a search by name may find the wrong one",
                     noun, list_names(names, 4)),
         renamed.size(),
         std::move(place),
         {},
         Repair{fmt::format("renamed {} to {}", counted(renamed.size(), noun), list_names(fresh)),
                [renamed, items_of](Character& character) {
                    avatar::rename_with_settings(character, [&] {
                        for (const auto& [at, name] : renamed) items_of(character)[at].name = name;
                    });
                    return 0.0;
                }}});
}

void remove_joints(Skin& skin, const std::vector<bool>& is_unused) {
    std::vector<Joint> kept;
    std::vector<Index> new_index;
    for (const Joint& joint : skin.joints) {
        new_index.push_back(static_cast<Index>(kept.size()));
        if (!is_unused[joint.node]) kept.push_back(joint);
    }
    for (Influence& influence : skin.weights.items()) influence.joint = new_index[influence.joint];
    skin.joints = std::move(kept);
}

std::vector<std::string> names_of(const Character& character, const std::vector<bool>& marks) {
    std::vector<std::string> names;
    for (Index node = 0; node < marks.size(); ++node) {
        if (marks[node]) names.push_back(character.nodes[node].name);
    }
    return names;
}

/// The nodes that have keys but are no part of the skeleton and move no surface.
std::vector<bool> keyed_for_nothing(const CheckContext& context) {
    const Character& character = context.character;
    std::vector<bool> matters = context.is_joint;
    for (Index node = 0; node < matters.size(); ++node) {
        // What hangs from a joint may be where the game attaches something.
        const Index parent = character.nodes[node].parent;
        if (parent != no_index && matters[parent]) matters[node] = true;
    }
    mark_ancestors(character.nodes, matters);
    std::vector<bool> orphans(matters.size(), false);
    for (const Clip& clip : character.clips) {
        for (const NodeTrack& track : clip.node_tracks) {
            orphans[track.node] = !matters[track.node] && !context.moves_surface[track.node];
        }
    }
    return orphans;
}

}  // namespace

Faults orphan_track(const CheckContext& context) {
    Faults faults;
    for (const Report::Entry& entry : context.reading.entries()) {
        if (entry.id != "orphan-track" && entry.id != "skipped-channel") continue;
        faults.push_back({severity_of(entry), entry.message, entry.count});
    }
    // A file of clips alone has no surface to tell its joints by.
    if (std::ranges::count(context.is_weighted, true) == 0) return faults;
    const std::vector<bool> orphans = keyed_for_nothing(context);
    const std::vector<std::string> names = names_of(context.character, orphans);
    if (names.empty()) return faults;

    const auto remove = [orphans](Character& character) {
        for (Clip& clip : character.clips) {
            std::erase_if(clip.node_tracks,
                          [&](const NodeTrack& one) { return orphans[one.node]; });
        }
        return 0.0;
    };
    faults.push_back({note,
                      "keys move no joint and no surface on " + list_names(names, 4),
                      names.size(),
                      {.node = names[0]},
                      {},
                      Repair{"removed the keys of " + list_names(names), remove}});
    return faults;
}

Faults duplicate_name(const CheckContext& context) {
    const Character& character = context.character;
    Faults faults;
    // Clips find joints by name, so a joint keeps the name that it shares with a mesh.
    std::map<Index, std::string> nodes = new_names(character.nodes, context.is_joint);
    add_repeats(
        character.nodes, nodes, "node", [](Character& c) -> auto& { return c.nodes; },
        {.node = nodes.empty() ? "" : character.nodes[nodes.begin()->first].name}, faults);
    add_repeats(
        character.clips, new_names(character.clips, {}), "clip",
        [](Character& c) -> auto& { return c.clips; }, {}, faults);
    for (Index at = 0; at < character.meshes.size(); ++at) {
        const Mesh& mesh = character.meshes[at];
        add_repeats(
            mesh.morphs, new_names(mesh.morphs, {}), "morph",
            [at](Character& c) -> auto& { return c.meshes[at].morphs; }, {mesh.name}, faults);
    }
    return faults;
}

Faults unused_joint(const CheckContext& context) {
    std::vector<bool> is_unused(context.character.nodes.size(), false);
    for (const Mesh& mesh : context.character.meshes) {
        if (!mesh.skin) continue;
        for (const Joint& joint : mesh.skin->joints) {
            is_unused[joint.node] = !context.moves_surface[joint.node];
        }
    }
    const std::vector<std::string> names = names_of(context.character, is_unused);
    if (names.empty()) return {};

    const auto remove = [is_unused](Character& character) {
        for (Mesh& mesh : character.meshes) {
            if (mesh.skin) remove_joints(*mesh.skin, is_unused);
            if (mesh.skin && mesh.skin->joints.empty()) mesh.skin.reset();
        }
        return 0.0;
    };
    const std::string how_many = counted(names.size(), "joint");
    return {
        {note,
         fmt::format("nothing is moved by {} of the skins: {}", how_many, list_names(names, 4)),
         names.size(),
         {.node = names[0]},
         {},
         Repair{fmt::format("took {} out of the skins, and kept their nodes", how_many), remove}}};
}

Faults missing_texture(const CheckContext& context) {
    std::set<std::string> missing;
    for (const Material& material : context.character.materials) {
        for (const Texture& texture : material.textures) {
            const Image& image = context.character.images[texture.image];
            if (image.bytes.empty()) missing.insert(image.name);
        }
    }
    if (missing.empty()) return {};
    const std::vector<std::string> names(missing.begin(), missing.end());
    return {
        {warning,
         fmt::format("cannot find {}: {}", counted(names.size(), "image"), list_names(names, 4)),
         names.size()}};
}

}  // namespace sinew::rules
