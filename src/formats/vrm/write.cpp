#include "avatar/reparent.hpp"
#include "avatar/t_pose.hpp"
#include "base/messages.hpp"
#include "edit/vrm_properties.hpp"
#include "formats/gltf/texture_images.hpp"
#include "formats/vrm/terms.hpp"
#include "formats/vrm/vrm.hpp"
#include "formats/vrm/write_settings.hpp"
#include "model/math.hpp"
#include "sinew/pose/pose.hpp"

namespace sinew::vrm {
namespace {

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
    avatar::reparent_bones(standing, report);
    const avatar::Settings settings(standing);
    const std::vector<avatar::Bone> bones = avatar::find_bones(standing, settings);
    const std::vector<Mat4> world = world_matrices(standing, stored_pose(standing));
    for (const avatar::Bone& bone : bones) {
        if (is_mirrored(world[bone.node]))
            report.warn("vrm-scale", "VRM forbids the negative scale that these bones have");
    }

    try {
        json meta = write_terms(standing, path_text(output.path.stem()), report);
        remove_vrm_settings(standing);
        std::erase_if(standing.properties, [](const Property& property) {
            return property.name.starts_with(vrm_meta_name);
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
