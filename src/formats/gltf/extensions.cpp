#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/gltf/levels.hpp"
#include "formats/gltf/read.hpp"
#include "skeleton/hierarchy.hpp"

namespace sinew::gltf {
namespace {

constexpr std::string_view lights_extension = "KHR_lights_punctual";

bool is_understood(std::string_view extension) {
    constexpr auto understood = std::to_array<std::string_view>({
        "EXT_meshopt_compression",
        "EXT_texture_avif",
        "EXT_texture_webp",
        "KHR_draco_mesh_compression",
        "KHR_materials_emissive_strength",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_texture_basisu",
        "KHR_texture_transform",
        glossiness_extension,
        instancing_extension,
        lights_extension,
        pointer_extension,
        visibility_extension,
    });
    return std::ranges::count(understood, extension) > 0;
}

/// Lights and finer shading change no shape and no motion, so a character can do without them.
bool only_affects_shading(std::string_view extension) {
    return extension == "EXT_lights_image_based" || extension.starts_with("KHR_materials_");
}

bool only_describes(std::string_view extension) {
    constexpr auto describing = std::to_array<std::string_view>(
        {"EXT_instance_features", "EXT_mesh_features", "EXT_structural_metadata",
         "KHR_node_hoverability", "KHR_node_selectability", "KHR_xmp", "KHR_xmp_json_ld"});
    return std::ranges::count(describing, extension) > 0;
}

void check_required(const Json& name, Report& report) {
    const std::string quoted = in_quotes(name.text());
    if (is_material_extension(name.text())) {
        report.note("required-extension",
                    fmt::format("the required extension {} is carried, but not drawn", quoted));
    } else if (only_affects_shading(name.text())) {
        report.warn("required-extension",
                    fmt::format("the look will differ without the required extension {}", quoted));
    } else {
        throw Error(
            ErrorCode::unsupported,
            fmt::format("the file requires the extension {}, which Sinew does not read", quoted),
            "Export it again without that extension.", Place::at_item(name.path()));
    }
}

void report_unread(std::string_view name, Report& report) {
    const std::string message = fmt::format("the extension {} is left out", in_quotes(name));
    if (only_describes(name)) {
        report.note("unknown-extension", message);
    } else {
        report.warn("unknown-extension", message + ", so the look or the motion may differ");
    }
}

}  // namespace

bool is_material_extension(std::string_view name) {
    // These two point into lists of the file that are not kept.
    return name.find("_materials_") != std::string_view::npos && name != "KHR_materials_variants" &&
           name != "KHR_materials_common";
}

void check_extensions(Document& document) {
    const Json& root = document.root();
    Report& report = document.report();
    for (const Json& name : root["extensionsRequired"].items()) {
        document.record.required_extensions.emplace(name.text());
        if (!is_understood(name.text())) check_required(name, report);
    }
    for (const Json& name : root["extensionsUsed"].items()) {
        if (name.text() == lod_extension && has_own_levels(root)) continue;
        if (!is_understood(name.text()) && !is_material_extension(name.text()))
            report_unread(name.text(), report);
    }
    report.warn("skipped-light", "lights are left out",
                root.extension(lights_extension)["lights"].size());
}

void report_constraints(Document& document, std::span<const NodeLink> links,
                        const Character& character) {
    std::vector<bool> matters;
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (!document.root()["nodes"].item(i).extension("VRMC_node_constraint")) continue;
        if (matters.empty()) {
            matters = carrying_nodes(character);
            mark_ancestors(character.nodes, matters);
        }
        document.report().lose("skipped-constraint",
                               "joints that VRM constraints drive keep only their own keys",
                               matters[links[i].node] ? 1 : 0);
    }
}

}  // namespace sinew::gltf
