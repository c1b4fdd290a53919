#include "animation/bake.hpp"
#include "animation/tracks.hpp"
#include "avatar/t_pose.hpp"
#include "base/messages.hpp"
#include "edit/vrm_properties.hpp"
#include "formats/gltf/texture_images.hpp"
#include "formats/vrm/terms.hpp"
#include "formats/vrm/vrm.hpp"
#include "formats/vrm/write_settings.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::vrm {
namespace {

/// Those that another bone, or none, carries than VRM has above them: a thigh on the spine, say, or
/// a foot on the root.
std::vector<avatar::Bone> misplaced_bones(const Character& character) {
    std::vector<avatar::Bone> bones = avatar::find_bones(character, avatar::Settings(character));
    std::vector<bool> is_bone(character.nodes.size());
    for (const avatar::Bone& bone : bones) is_bone[bone.node] = true;
    std::erase_if(bones, [&](const avatar::Bone& bone) {
        Index above = character.nodes[bone.node].parent;
        while (above != no_index && !is_bone[above]) above = character.nodes[above].parent;
        return above == bone.parent;
    });
    return bones;
}

/// Gives those their parents, and on each frame the keys that leave them where they were.
void reparent_bones(Character& character, Report& report) {
    const std::vector<avatar::Bone> bones = misplaced_bones(character);
    if (bones.empty()) return;
    const auto local_of = [](const avatar::Bone& bone, std::span<const Mat4> world) {
        const Mat4 above = bone.parent == no_index ? Mat4(1.0) : world[bone.parent];
        return Transform::from_matrix(inverse_or_identity(above) * world[bone.node]);
    };
    for (Clip& clip : character.clips) {
        std::map<Index, NodeTrack> tracks;
        for (const double seconds : posing_times(clip)) {
            const auto world = world_matrices(character, sample_pose(character, clip, seconds));
            for (const avatar::Bone& bone : bones)
                append_key(tracks[bone.node], seconds, local_of(bone, world));
        }
        for (auto& [node, track] : tracks) {
            track.node = node;
            finish_keys(track);
            track_for(clip, node) = std::move(track);
        }
    }
    const std::vector<Mat4> stored = world_matrices(character, stored_pose(character));
    for (const avatar::Bone& bone : bones) {
        character.nodes[bone.node].parent = bone.parent;
        character.nodes[bone.node].local = local_of(bone, stored);
    }
    put_parents_first(character);
    report.note("vrm-hierarchy", "moved bones under the parents that VRM gives them", bones.size());
}

void write_thumbnail(const Character& character, const Json& label, const gltf::ImageStore& store,
                     gltf::Asset& asset, json& meta, Report& report) {
    if (!label) return;
    const std::vector<std::string> labels = avatar::labels_of(character.images);
    const auto found = std::ranges::find(labels, label.text());
    if (found == labels.end()) return;
    const std::array source{gltf::SourceMap{static_cast<Index>(found - labels.begin())}};
    if (const auto image = gltf::make_texture_image(character.images, source, report))
        meta["thumbnailImage"] = asset.add("images", store(*image));
}

}  // namespace

void write(const Character& character, Output& output) {
    Report& report = output.report;
    Character standing = character;
    avatar::stand_in_t_pose(standing, report);
    reparent_bones(standing, report);
    const avatar::Settings settings(standing);
    const std::vector<avatar::Bone> bones = avatar::find_bones(standing, settings);
    const std::vector<Mat4> world = world_matrices(standing, stored_pose(standing));
    for (const avatar::Bone& bone : bones) {
        if (is_mirrored(world[bone.node]))
            report.warn("vrm-scale", "VRM forbids the negative scale that these bones have");
    }

    try {
        json meta = write_terms(standing, path_text(output.path.stem()), report);
        std::erase_if(standing.properties, [](const Property& property) {
            return property.name == vrm_settings_name || property.name == vrm_space_name ||
                   property.name.starts_with(vrm_meta_name);
        });
        gltf::write_extended(
            standing, output,
            [&](gltf::Asset& asset, const gltf::Arrangement& arrangement,
                const gltf::ImageStore& store) {
                write_settings(standing, settings, arrangement, asset, report);
                write_thumbnail(standing, settings.root()["thumbnail"], store, asset, meta, report);
                write_humanoid(avatar::avatar_extension, bones, asset)["meta"] = meta;
            });
    } catch (const json::exception&) {
        throw damaged("its VRM settings are malformed",
                      Place::at_item(std::string(vrm_settings_name)));
    }
}

}  // namespace sinew::vrm
