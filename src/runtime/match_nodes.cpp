#include "runtime/match_nodes.hpp"

#include <map>

namespace sinew::runtime {
namespace {

/// `mixamorig:Hips` gives `Hips`.
std::string_view without_namespace(const Text& name) {
    return name.view().substr(name.view().find_last_of(":|") + 1);
}

/// Pairs items that are not yet paired and have equal keys, in the order in which they come.
template <class OurKey, class TheirKey>
void pair_by(std::vector<std::uint32_t>& matches, std::vector<bool>& is_taken,
             const OurKey& our_key, const TheirKey& their_key) {
    std::multimap<decltype(their_key(0)), std::uint32_t> free;
    for (std::uint32_t their = 0; their < is_taken.size(); ++their) {
        if (!is_taken[their]) free.emplace(their_key(their), their);
    }
    for (std::uint32_t our = 0; our < matches.size(); ++our) {
        if (matches[our] != no_index) continue;
        const auto found = free.lower_bound(our_key(our));
        if (found == free.end() || found->first != our_key(our)) continue;
        matches[our] = found->second;
        is_taken[found->second] = true;
        free.erase(found);
    }
}

using NamePair = std::pair<std::string_view, std::string_view>;

/// For each morph weight, the names of its morph and its mesh.
std::vector<NamePair> morph_names(const Asset& asset) {
    std::vector<NamePair> names;
    for (const Mesh& mesh : asset.meshes) {
        for (const Morph& morph : mesh.morphs)
            names.emplace_back(morph.name.view(), without_namespace(mesh.name));
    }
    return names;
}

}  // namespace

std::vector<std::uint32_t> match_nodes(const Asset& library, const Asset& character) {
    std::vector<std::uint32_t> matches(library.parents.size(), no_index);
    std::vector<bool> is_taken(character.parents.size());
    const auto pair_nodes = [&](const auto& key) {
        pair_by(
            matches, is_taken, [&](std::uint32_t node) { return key(library, node); },
            [&](std::uint32_t node) { return key(character, node); });
    };
    // Names repeat, as when a mesh is named after its joint, so the parent's name decides first.
    pair_nodes([](const Asset& asset, std::uint32_t node) {
        const std::uint32_t parent = asset.parents[node];
        return NamePair(without_namespace(asset.node_names[node]),
                        parent == no_index ? "" : without_namespace(asset.node_names[parent]));
    });
    pair_nodes([](const Asset& asset, std::uint32_t node) {
        return std::pair(without_namespace(asset.node_names[node]), asset.node_kinds[node]);
    });
    pair_nodes([](const Asset& asset, std::uint32_t node) {
        return without_namespace(asset.node_names[node]);
    });
    return matches;
}

std::vector<std::uint32_t> match_morphs(const Asset& library, const Asset& character) {
    const std::vector<NamePair> ours = morph_names(library);
    const std::vector<NamePair> theirs = morph_names(character);
    std::vector<std::uint32_t> matches(ours.size(), no_index);
    std::vector<bool> is_taken(theirs.size());
    pair_by(
        matches, is_taken, [&](std::uint32_t morph) { return ours[morph]; },
        [&](std::uint32_t morph) { return theirs[morph]; });
    pair_by(
        matches, is_taken, [&](std::uint32_t morph) { return ours[morph].first; },
        [&](std::uint32_t morph) { return theirs[morph].first; });
    return matches;
}

}  // namespace sinew::runtime
