#include "edit/choose_meshes.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "model/weight_rows.hpp"
#include "model/wildcards.hpp"

namespace sinew {
namespace {

/// Returns the new index of each item, or `no_index`.
template <class Item>
std::vector<Index> keep_items(std::vector<Item>& items, const std::vector<bool>& is_kept) {
    std::vector<Index> new_index(items.size(), no_index);
    std::vector<Item> kept;
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (!is_kept[at]) continue;
        new_index[at] = static_cast<Index>(kept.size());
        kept.push_back(std::move(items[at]));
    }
    items = std::move(kept);
    return new_index;
}

std::vector<bool> used_materials(const Character& character) {
    std::vector<bool> is_used(character.materials.size());
    for (const Mesh& mesh : character.meshes) {
        for (const Index material : mesh.face_materials) {
            if (material != no_index) is_used[material] = true;
        }
    }
    return is_used;
}

/// An image that no texture names is for a format's own record, and stays.
void drop_unused_materials(Character& character) {
    const std::vector<bool> is_used = used_materials(character);
    std::vector<bool> keeps_image(character.images.size(), true);
    for (const bool use : {false, true}) {
        for (std::size_t at = 0; at < is_used.size(); ++at) {
            for (const Texture& texture : character.materials[at].textures) {
                if (is_used[at] == use) keeps_image[texture.image] = use;
            }
        }
    }
    const std::vector<Index> materials = keep_items(character.materials, is_used);
    keep_images(character, keeps_image);
    for (Mesh& mesh : character.meshes) {
        for (Index& material : mesh.face_materials) {
            if (material != no_index) material = materials[material];
        }
    }
}

void mark_fitting(const Character& character, const std::string& pattern, bool value,
                  std::vector<bool>& flags) {
    const std::set<Index> found = instances_named(character, pattern);
    for (const Index instance : found) flags[instance] = value;
    if (!found.empty()) return;
    std::vector<std::string> names;
    for (const Instance& instance : character.instances)
        names.push_back(character.nodes[instance.node].name);
    throw Error(
        ErrorCode::usage, "there is no mesh " + in_quotes(pattern),
        names.empty() ? "The character has none." : "Name one of " + list_names(names, 40) + ".");
}

}  // namespace

void keep_images(Character& character, const std::vector<bool>& is_kept) {
    const std::vector<Index> images = keep_items(character.images, is_kept);
    for (Material& material : character.materials) {
        for (Texture& texture : material.textures) texture.image = images[texture.image];
    }
}

void keep_only_instances(Character& character, const std::vector<bool>& is_kept) {
    const std::vector<Index> instances = keep_items(character.instances, is_kept);
    for (Clip& clip : character.clips) {
        for (VisibilityTrack& track : clip.visibility_tracks)
            track.instance = instances[track.instance];
        std::erase_if(clip.visibility_tracks,
                      [](const VisibilityTrack& track) { return track.instance == no_index; });
    }
}

void keep_meshes(Character& character, const std::vector<bool>& is_kept) {
    const std::vector<Index> meshes = keep_items(character.meshes, is_kept);
    for (Instance& instance : character.instances) instance.mesh = meshes[instance.mesh];
    for (Clip& clip : character.clips) {
        for (MorphTrack& track : clip.morph_tracks) track.mesh = meshes[track.mesh];
        std::erase_if(clip.morph_tracks,
                      [](const MorphTrack& track) { return track.mesh == no_index; });
    }
    for (LevelOfDetail& level : character.levels)
        level = {meshes[level.full_mesh], meshes[level.mesh], level.error};
    std::erase_if(character.levels, [](const LevelOfDetail& level) {
        return level.full_mesh == no_index || level.mesh == no_index;
    });
}

void keep_instances(Character& character, const std::vector<bool>& is_kept) {
    keep_only_instances(character, is_kept);
    std::vector<bool> is_placed(character.meshes.size());
    for (const Instance& instance : character.instances) is_placed[instance.mesh] = true;
    for (const LevelOfDetail& level : character.levels)
        is_placed[level.mesh] = is_placed[level.full_mesh];
    // With no skin to list them, only their kind says which nodes are joints.
    for (std::size_t mesh = 0; mesh < is_placed.size(); ++mesh) {
        for (const Joint& joint : joints_of(character.meshes[mesh])) {
            if (!is_placed[mesh]) character.nodes[joint.node].kind = NodeKind::bone;
        }
    }
    keep_meshes(character, is_placed);
    drop_unused_materials(character);
}

void choose_meshes(Character& character, std::span<const std::string> kept,
                   std::span<const std::string> dropped) {
    if (kept.empty() && dropped.empty()) return;
    std::vector<bool> is_kept(character.instances.size(), kept.empty());
    for (const std::string& pattern : kept) mark_fitting(character, pattern, true, is_kept);
    for (const std::string& pattern : dropped) mark_fitting(character, pattern, false, is_kept);
    keep_instances(character, is_kept);
}

}  // namespace sinew
