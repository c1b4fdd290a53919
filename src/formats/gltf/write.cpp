#include "formats/gltf/write.hpp"

#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/gltf/compress.hpp"
#include "formats/gltf/container.hpp"
#include "formats/gltf/extras.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/gltf/levels.hpp"
#include "formats/gltf/texture_images.hpp"
#include "model/math.hpp"
#include "sinew/version.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// For each mesh its index in the file, or `no_index`.
std::vector<Index> write_meshes(const Character& character, const Record& record,
                                const Arrangement& arrangement,
                                std::span<const std::size_t> uv_sets_needed, Asset& asset,
                                Report& report) {
    std::vector<Index> written(character.meshes.size(), no_index);
    for (std::size_t i = 0; i < written.size(); ++i) {
        const Mesh& mesh = character.meshes[i];
        if (mesh.faces.empty()) {
            report.note("empty-mesh", "meshes with no faces are left out");
            continue;
        }
        if (mesh.skin && !arrangement.bindings[i]) {
            report.warn("unplaced-skin", "the skins of meshes that are on no node are left out");
        }
        written[i] = write_mesh(mesh, record.meshes[i], arrangement.bindings[i], uv_sets_needed,
                                asset, report);
    }
    return written;
}

/// It must be above all the joints. If an edit has removed the source's, the lowest such serves.
Index find_skeleton(std::span<const Node> nodes, std::span<const Joint> joints,
                    const std::string& name) {
    const std::vector<Index> roots = common_roots(nodes, joints);
    const auto found =
        std::ranges::find_if(roots, [&](Index node) { return nodes[node].name == name; });
    return found == roots.end() ? roots[0] : *found;
}

Index write_skin(const Skin& skin, const MeshRecord& record, std::span<const Node> nodes,
                 std::span<const Joint> joints, Asset& asset, Report& report) {
    json out = named(skin.name);
    std::vector<float> binds;
    for (const Joint& joint : joints) {
        out["joints"].push_back(joint.node);
        for (int column = 0; column < 4; ++column) {
            const Vec3f part(joint.inverse_bind[column]);
            binds.insert(binds.end(), {part.x, part.y, part.z, column == 3 ? 1.0F : 0.0F});
        }
    }
    out["inverseBindMatrices"] = asset.add_floats_once(binds, 16, Use::other);
    if (skin.method != SkinningMethod::linear) {
        out["extras"]["sinew"]["method"] = word_for(skin.method, method_words);
        report.warn("skinning-method",
                    "glTF has no dual-quaternion skinning; the method is kept in extras, but other "
                    "programs will ignore it and skin linearly");
    }
    if (record.skeleton) out["skeleton"] = find_skeleton(nodes, joints, *record.skeleton);
    write_extras(record.skin_properties, out, report);
    return asset.add_once("skins", std::move(out));
}

json describe_node(const Node& node, bool is_joint, Report& report) {
    json out = named(node.name);
    const auto& [translation, rotation, scale] = node.local;
    if (translation != Vec3(0.0)) out["translation"] = array_of(translation);
    if (rotation != no_rotation) {
        const Quat q = unit_or(rotation, no_rotation);
        out["rotation"] = array_of(glm::clamp(glm::dvec4(q.x, q.y, q.z, q.w), -1.0, 1.0));
    }
    if (scale != Vec3(1.0)) out["scale"] = array_of(scale);
    if (node.kind != (is_joint ? NodeKind::bone : NodeKind::plain)) {
        out["extras"]["sinew"]["kind"] = word_for(node.kind, node_kind_words);
    }
    write_extras(node.properties, out, report);
    return out;
}

/// Returns the scene.
json write_nodes(const Arrangement& arrangement, Asset& asset, Report& report) {
    const std::vector<Node>& nodes = arrangement.nodes;
    std::vector<bool> is_joint(nodes.size());
    for (const Placement& placement : arrangement.placements) {
        for (const Joint& joint : placement.joints) is_joint[joint.node] = true;
    }
    for (Index i = 0; i < nodes.size(); ++i)
        asset.add("nodes", describe_node(nodes[i], is_joint[i], report));
    json scene = json::object();
    for (Index i = 0; i < nodes.size(); ++i) {
        const Index parent = nodes[i].parent;
        (parent == no_index ? scene["nodes"] : asset.root["nodes"][parent]["children"])
            .push_back(i);
    }
    return scene;
}

void write_scene(const Character& character, const Record& record, json scene, Asset& asset,
                 Report& report) {
    std::vector<Property> of_scene;
    std::vector<Property> of_asset;
    std::vector<Property> of_file;
    for (const Property& property : character.properties) {
        const auto place = record.places.find(property.name);
        if (place == record.places.end()) {
            of_scene.push_back(property);
        } else {
            (place->second.in_asset ? of_asset : of_file)
                .push_back({place->second.key, property.value});
        }
    }
    json& about = asset.root["asset"];
    about = {{"version", "2.0"}, {"generator", "Sinew " SINEW_VERSION_STRING}};
    if (!character.copyright.empty()) about["copyright"] = character.copyright;
    write_extras(of_asset, about, report);
    write_extras(of_file, asset.root, report);
    write_extras(of_scene, scene, report);
    scene.update(named(record.scene_name));
    if (!scene.empty()) asset.root["scene"] = asset.add("scenes", std::move(scene));
}

void write_visibility(const Placement& placement, json& node, Asset& asset, Report& report) {
    const bool visible = placement.instance.visible;
    if (visible && !placement.is_keyed) return;
    asset.use_extension(visibility_extension);
    node["extensions"][visibility_extension]["visible"] = visible;
    // For programs that read the extra and not the extension.
    const json extras = node.value("extras", json::object());
    if (!visible && extras.is_object() && extras.value("sinew", json::object()).is_object()) {
        node["extras"]["sinew"]["hidden"] = true;
    }
    report.warn("hidden-mesh",
                "meshes are hidden with KHR_node_visibility; programs that lack that extension "
                "will always show them");
}

Arrangement fill_asset(const Character& whole, const ImageStore& store, Asset& asset,
                       Output& output) {
    std::optional<Character> placed;
    std::vector<PlacedLevel> levels;
    if (!whole.levels.empty()) levels = place_levels(placed.emplace(whole));
    const Character& source = placed ? *placed : whole;
    Report& report = output.report;
    const Record record = fitted_record(source, report);
    Arrangement arrangement = arrange(source, report);
    std::optional<Quantized> quantized;
    if (output.options.compress)
        quantized = quantize_character(source, arrangement,
                                       output.options.tolerance.value_or(usual_tolerance), report);
    const Character& character = quantized ? quantized->character : source;
    const auto uv_sets_needed = write_materials(character, record, store, asset, report);
    const auto meshes = write_meshes(character, record, arrangement, uv_sets_needed, asset, report);
    write_clips(character, arrangement, asset, report);
    write_scene(character, record, write_nodes(arrangement, asset, report), asset, report);

    for (const Placement& placement : arrangement.placements) {
        const Index mesh = placement.instance.mesh;
        json& node = asset.root["nodes"][placement.instance.node];
        node["mesh"] = meshes[mesh];
        if (!placement.joints.empty()) {
            node["skin"] = write_skin(*character.meshes[mesh].skin, record.meshes[mesh],
                                      arrangement.nodes, placement.joints, asset, report);
        }
        write_visibility(placement, node, asset, report);
    }
    link_levels(levels, arrangement, asset);
    if (quantized) compress_asset(asset, quantized->precision);
    return arrangement;
}

std::string to_text(const json& root, int indent) {
    return root.dump(indent, ' ', false, json::error_handler_t::replace);
}

/// A source's path for an image says where its author keeps files, which is not for publishing.
std::string without_folders(const std::string& name) {
    return name.substr(name.find_last_of("/\\") + 1);
}

}  // namespace

void write_text(const Character& character, Output& output) {
    Asset asset;
    const ImageStore beside = [&](const Image& image) {
        const ExtensionFormat* format = extension_format(image);
        if (format == nullptr) return json{{"uri", percent_encode(output.add_image(image))}};
        const std::filesystem::path file = output.beside(
            fmt::format(".{}.{}.{}", image_stem(image), output.set.files.size(), format->name));
        output.add(file, image.bytes);
        return json{{"uri", percent_encode(path_text(file.filename()))},
                    {"mimeType", mime_type(image)}};
    };
    fill_asset(character, beside, asset, output);
    if (!asset.buffer.empty()) {
        const std::filesystem::path file = output.beside(".bin");
        asset.add_buffers({{"uri", percent_encode(path_text(file.filename()))}});
        output.add(file, std::move(asset.buffer));
    }
    output.add_text(output.path, to_text(asset.root, output.options.compress ? -1 : 2) + '\n');
}

void write_extended(const Character& character, Output& output, const Extender& extend) {
    Asset asset;
    const ImageStore inside = [&](const Image& image) {
        json out = named(without_folders(image.name));
        out["mimeType"] = mime_type(image);
        out["bufferView"] = asset.add_view(image.bytes);
        return out;
    };
    const Arrangement arrangement = fill_asset(character, inside, asset, output);
    if (extend) extend(asset, arrangement, inside);
    if (!asset.buffer.empty()) asset.add_buffers(json::object());
    output.add(output.path, pack_glb(to_text(asset.root, -1), asset.buffer));
}

void write_binary(const Character& character, Output& output) {
    write_extended(character, output, {});
}

}  // namespace sinew::gltf
