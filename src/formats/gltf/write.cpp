#include "formats/gltf/write.hpp"

#include "formats/gltf/container.hpp"
#include "formats/gltf/gltf.hpp"
#include "io/image.hpp"
#include "model/math.hpp"
#include "model/messages.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// For each mesh its index in the file, or `no_index`.
std::vector<Index> write_meshes(const Character& character, const Arrangement& arrangement,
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
        written[i] = write_mesh(mesh, arrangement.bindings[i], uv_sets_needed, asset, report);
    }
    return written;
}

Index write_skin(const Skin& skin, std::span<const Joint> joints, Asset& asset, Report& report) {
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
    return asset.add_once("skins", std::move(out));
}

json describe_node(const Node& node, bool is_joint) {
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
    return out;
}

void write_nodes(const Arrangement& arrangement, Asset& asset) {
    const std::vector<Node>& nodes = arrangement.nodes;
    if (nodes.empty()) return;
    std::vector<bool> is_joint(nodes.size());
    for (const Placement& placement : arrangement.placements) {
        for (const Joint& joint : placement.joints) is_joint[joint.node] = true;
    }
    for (Index i = 0; i < nodes.size(); ++i)
        asset.add("nodes", describe_node(nodes[i], is_joint[i]));
    json scene;
    for (Index i = 0; i < nodes.size(); ++i) {
        const Index parent = nodes[i].parent;
        (parent == no_index ? scene["nodes"] : asset.root["nodes"][parent]["children"])
            .push_back(i);
    }
    asset.root["scene"] = asset.add("scenes", std::move(scene));
}

void fill_asset(const Character& character, const ImageStore& store, Asset& asset, Report& report) {
    asset.root["asset"] = {{"version", "2.0"}, {"generator", "Sinew " SINEW_VERSION}};
    Arrangement arrangement = arrange(character, report);
    const auto uv_sets_needed = write_materials(character, store, asset, report);
    const auto meshes = write_meshes(character, arrangement, uv_sets_needed, asset, report);
    write_clips(character, arrangement, asset, report);
    write_nodes(arrangement, asset);

    for (const auto& [instance, joints] : arrangement.placements) {
        json& node = asset.root["nodes"][instance.node];
        node["mesh"] = meshes[instance.mesh];
        if (!joints.empty()) {
            node["skin"] = write_skin(*character.meshes[instance.mesh].skin, joints, asset, report);
        }
        if (!instance.visible) {
            node["extras"]["sinew"]["hidden"] = true;
            report.warn("hidden-mesh",
                        "hidden meshes are marked so in extras, but other programs will show them");
        }
    }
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
        return json{{"uri", percent_encode(output.add_image(image))}};
    };
    fill_asset(character, beside, asset, output.report);
    if (!asset.buffer.empty()) {
        const std::filesystem::path file = output.beside(".bin");
        asset.add("buffers", {{"byteLength", asset.buffer.size()},
                              {"uri", percent_encode(path_text(file.filename()))}});
        output.add(file, std::move(asset.buffer));
    }
    output.add_text(output.path, to_text(asset.root, 2) + '\n');
}

void write_binary(const Character& character, Output& output) {
    Asset asset;
    const ImageStore inside = [&](const Image& image) {
        json out = named(without_folders(image.name));
        out["mimeType"] =
            image_format(image.bytes) == ImageFormat::png ? "image/png" : "image/jpeg";
        out["bufferView"] = asset.add_view(image.bytes);
        return out;
    };
    fill_asset(character, inside, asset, output.report);
    if (!asset.buffer.empty()) asset.add("buffers", {{"byteLength", asset.buffer.size()}});
    output.add(output.path, pack_glb(to_text(asset.root, -1), asset.buffer));
}

}  // namespace sinew::gltf
