#include "sinew/model/character.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "edit/levels.hpp"
#include "io/text.hpp"
#include "model/bounding_box.hpp"
#include "model/weight_rows.hpp"
#include "pose/surface.hpp"
#include "report/json.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "skeleton/humanoid.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace {

struct JointUse {
    std::size_t points = 0;
    double weight_sum = 0;  ///< As stored, not normalised.
};

struct SkinSummary {
    std::size_t max_influences = 0;
    std::size_t unweighted_points = 0;
    std::vector<JointUse> joints;
};

/// All zero for a mesh with no skin.
SkinSummary summarize_skin(const Mesh& mesh) {
    SkinSummary summary;
    if (!mesh.skin) return summary;
    summary.joints.resize(mesh.skin->joints.size());
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const std::span<const Influence> influences = mesh.skin->weights[point];
        summary.max_influences = std::max(summary.max_influences, influences.size());
        if (total_weight(influences) <= negligible_weight) ++summary.unweighted_points;
        for (const auto& [joint, weight] : influences) {
            ++summary.joints[joint].points;
            summary.joints[joint].weight_sum += weight;
        }
    }
    return summary;
}

const char* name_of(SkinningMethod method) {
    return std::array{"linear", "dual_quaternion", "blended"}.at(static_cast<std::size_t>(method));
}

const char* name_of(TextureRole role) {
    return std::array{"base_color", "opacity",   "normal",    "metallic_roughness",
                      "metallic",   "roughness", "occlusion", "emissive"}
        .at(static_cast<std::size_t>(role));
}

const char* name_of(NodeKind kind) {
    return std::array{"plain", "bone", "helper"}.at(static_cast<std::size_t>(kind));
}

std::string node_tree(const Character& character) {
    const std::vector<Node>& nodes = character.nodes;
    std::vector<std::string> marks(nodes.size());
    for (const Mesh& mesh : character.meshes) {
        for (const Joint& joint : joints_of(mesh)) marks[joint.node] = " (joint)";
    }
    for (const Instance& instance : character.instances) {
        marks[instance.node] += instance.visible ? " (mesh)" : " (hidden mesh)";
    }

    // Filled backwards, so that the stack gives them in order.
    std::vector<std::pair<Index, std::size_t>> pending;
    std::vector<std::vector<Index>> children(nodes.size());
    for (auto node = static_cast<Index>(nodes.size()); node-- > 0;) {
        if (nodes[node].parent == no_index) {
            pending.emplace_back(node, 1);
        } else {
            children[nodes[node].parent].push_back(node);
        }
    }
    std::string text;
    while (!pending.empty()) {
        const auto [node, depth] = pending.back();
        pending.pop_back();
        text.append(2 * std::min<std::size_t>(depth, 40), ' ');
        text += printable(nodes[node].name) + marks[node] + "\n";
        for (const Index child : children[node]) pending.emplace_back(child, depth + 1);
    }
    return text;
}

std::string mesh_lines(const Mesh& mesh) {
    std::string text = fmt::format("  {}: {} points, {} faces, {} triangles, {} UV sets\n",
                                   printable(mesh.name), mesh.points.size(), mesh.faces.size(),
                                   mesh.triangle_count(), mesh.uv_sets.size());
    if (mesh.skin) {
        const SkinSummary skin = summarize_skin(mesh);
        text += fmt::format("    skin: {}, {} joints, up to {} a point, {} points with no weight\n",
                            name_of(mesh.skin->method), skin.joints.size(), skin.max_influences,
                            skin.unweighted_points);
    }
    std::vector<std::string> morphs;
    morphs.reserve(mesh.morphs.size());
    for (const Morph& morph : mesh.morphs) morphs.push_back(morph.name);
    if (!morphs.empty()) text += fmt::format("    morphs: {}\n", printable(list_names(morphs)));
    return text;
}

std::string weight_set_lines(const std::vector<WeightSet>& sets) {
    std::string text = fmt::format("Weight sets: {}\n", sets.size());
    const Character stand_in = stand_in_for(sets);
    for (std::size_t index = 0; index < sets.size(); ++index) {
        const WeightSet& set = sets[index];
        const SkinSummary skin = summarize_skin(stand_in.meshes[index]);
        text += fmt::format("  {}: {} points, {} joints, ", printable(set.mesh), set.weights.size(),
                            set.joints.size());
        text += set.maps.empty() ? fmt::format("up to {} a point, {} points with no weight\n",
                                               skin.max_influences, skin.unweighted_points)
                                 : "a map for each\n";
        for (std::size_t joint = 0; joint < set.joints.size(); ++joint) {
            const JointUse& use = skin.joints[joint];
            text += "    " + printable(set.joints[joint]);
            text += set.maps.empty()
                        ? fmt::format(": {:.6g} on {} points\n", use.weight_sum, use.points)
                        : "\n";
        }
    }
    return text;
}

std::string material_lines(const Character& character, const Material& material) {
    std::string text = fmt::format("  {}\n", printable(material.name));
    for (const Texture& texture : material.textures) {
        const Image& image = character.images[texture.image];
        text += fmt::format("    {}: {}{}\n", name_of(texture.role), printable(image.name),
                            image.bytes.empty() ? " (missing)" : "");
    }
    return text;
}

template <class Named>
JsonValue names_of(const std::vector<Named>& items) {
    return list_of(items, [](const Named& item) { return item.name; });
}

JsonValue mesh_json(const Character& character, const Mesh& mesh) {
    const SkinSummary skin = summarize_skin(mesh);
    JsonValue influences = JsonValue::array();
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        influences.push_back({{"joint", character.nodes[mesh.skin->joints[joint].node].name},
                              {"points", skin.joints[joint].points},
                              {"weight_sum", skin.joints[joint].weight_sum}});
    }
    return {{"name", mesh.name},
            {"points", mesh.points.size()},
            {"faces", mesh.faces.size()},
            {"triangles", mesh.triangle_count()},
            {"uv_sets", names_of(mesh.uv_sets)},
            {"color_sets", names_of(mesh.color_sets)},
            {"morphs", names_of(mesh.morphs)},
            {"skinning", mesh.skin ? JsonValue(name_of(mesh.skin->method)) : JsonValue()},
            {"max_influences", skin.max_influences},
            {"unweighted_points", skin.unweighted_points},
            {"influences", influences}};
}

std::string mesh_and_level_lines(const Character& character) {
    const std::vector<std::vector<LevelOfDetail>> levels = levels_by_mesh(character);
    const std::vector<bool> is_lower = lower_meshes(character);
    std::string text;
    for (std::size_t mesh = 0; mesh < levels.size(); ++mesh) {
        if (!is_lower[mesh]) text += mesh_lines(character.meshes[mesh]);
        std::size_t number = 0;
        for (const LevelOfDetail& level : levels[mesh]) {
            const Mesh& lower = character.meshes[level.mesh];
            text +=
                fmt::format("    level {}: {} triangles, {} joints, within {:.3g} mm\n", ++number,
                            lower.triangle_count(), joints_of(lower).size(), level.error * 1000);
        }
    }
    return text;
}

/// Each full mesh lists its levels, if it has any.
JsonValue meshes_json(const Character& character) {
    const std::vector<std::vector<LevelOfDetail>> levels = levels_by_mesh(character);
    const std::vector<bool> is_lower = lower_meshes(character);
    JsonValue all = JsonValue::array();
    for (std::size_t mesh = 0; mesh < levels.size(); ++mesh) {
        if (!is_lower[mesh]) all.push_back(mesh_json(character, character.meshes[mesh]));
        for (const LevelOfDetail& level : levels[mesh]) {
            all.back()["levels"].push_back(
                {{"triangles", character.meshes[level.mesh].triangle_count()},
                 {"error_mm", level.error * 1000}});
        }
    }
    return all;
}

JsonValue material_json(const Character& character, const Material& material) {
    return {{"name", material.name},
            {"textures", list_of(material.textures, [&](const Texture& texture) -> JsonValue {
                 const Image& image = character.images[texture.image];
                 return {{"role", name_of(texture.role)},
                         {"image", image.name},
                         {"found", !image.bytes.empty()}};
             })}};
}

}  // namespace

std::string describe(const Character& character) {
    std::string text = fmt::format("Format: {}\n", character.origin.format);
    if (!character.weight_sets.empty()) {
        text += weight_set_lines(character.weight_sets);
        if (character.nodes.empty() && character.meshes.empty()) return text;
    }
    if (const BoundingBox bounds = box_around(stored_points(character)); !bounds.empty()) {
        const Vec3 size = bounds.sides();
        text += fmt::format("Size: {:.4g} m wide, {:.4g} m tall, {:.4g} m deep\n", size.x, size.y,
                            size.z);
    }
    text += fmt::format("Nodes: {}\n{}", character.nodes.size(), node_tree(character));
    if (const Humanoid roles = find_humanoid(character); roles.is_whole()) {
        text += "Humanoid:\n";
        for (const auto& [role, node] : roles.found_roles())
            text += fmt::format("  {}: {}\n", role, printable(character.nodes[node].name));
    }
    text += fmt::format("Meshes: {}\n", character.meshes.size() - character.levels.size());
    text += mesh_and_level_lines(character);
    text += fmt::format("Materials: {}\n", character.materials.size());
    for (const Material& material : character.materials)
        text += material_lines(character, material);
    text += fmt::format("Clips: {}\n", character.clips.size());
    for (std::size_t index = 0; index < character.clips.size(); ++index) {
        const Clip& clip = character.clips[index];
        text += fmt::format("  {} {}: {:.6g} s at {:.5g} frames a second, {} tracks", index,
                            printable(in_quotes(clip.name)), clip.duration, clip.rate,
                            clip.node_tracks.size() + clip.morph_tracks.size());
        if (clip.source_start != 0)
            text += fmt::format(", from source frame {:.6g}", clip.source_start * clip.rate);
        text += clip.loops ? ", loops\n" : "\n";
        for (const auto& [name, time] : clip.events)
            text += fmt::format("    event at {:.6g} s: {}\n", time, printable(name));
    }
    return text;
}

std::string printable(std::string_view text) {
    return replace_unsafe(to_utf8(text), [](char32_t code, std::string_view /*bytes*/) {
        const auto number = static_cast<std::uint32_t>(code);
        return code < 0x100 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{{{:x}}}", number);
    });
}

std::string describe_json(const Character& character, const Report& report) {
    JsonValue json{{"format", character.origin.format}, {"bounds", nullptr}};
    if (const BoundingBox bounds = box_around(stored_points(character)); !bounds.empty()) {
        json["bounds"] = {{"min", to_json(bounds.low)}, {"max", to_json(bounds.high)}};
    }
    json["nodes"] = list_of(character.nodes, [](const Node& node) -> JsonValue {
        return {
            {"name", node.name}, {"parent", index_json(node.parent)}, {"kind", name_of(node.kind)}};
    });
    json["meshes"] = meshes_json(character);
    const Character stand_in = stand_in_for(character.weight_sets);
    for (std::size_t set = 0; set < stand_in.meshes.size(); ++set) {
        json["meshes"].push_back(mesh_json(stand_in, stand_in.meshes[set]));
        if (!character.weight_sets[set].method) json["meshes"].back()["skinning"] = nullptr;
    }
    const std::vector<bool> is_lower = lower_meshes(character);
    std::vector<std::size_t> listed_before{0};
    for (const bool is_left_out : is_lower)
        listed_before.push_back(listed_before.back() + (is_left_out ? 0 : 1));
    json["instances"] = list_of(character.instances, [&](const Instance& instance) -> JsonValue {
        return {{"node", instance.node},
                {"mesh", listed_before[instance.mesh]},
                {"visible", instance.visible}};
    });
    json["materials"] = list_of(character.materials, [&](const Material& material) {
        return material_json(character, material);
    });
    json["clips"] = list_of(character.clips, [](const Clip& clip) -> JsonValue {
        return {{"name", clip.name},
                {"duration", clip.duration},
                {"rate", clip.rate},
                {"source_start", clip.source_start},
                {"loop", clip.loops},
                {"events", list_of(clip.events,
                                   [](const ClipEvent& event) -> JsonValue {
                                       return {{"name", event.name}, {"time", event.time}};
                                   })},
                {"tracks", clip.node_tracks.size() + clip.morph_tracks.size()}};
    });
    json["humanoid"] = nullptr;
    for (const auto& [role, node] : find_humanoid(character).found_roles())
        json["humanoid"][role] = character.nodes[node].name;
    json["report"] = to_json(report);
    return json_text(json);
}

std::string describe_json(const Error& error) {
    constexpr std::array codes{"usage",          "cannot_read", "cannot_write",
                               "unknown_format", "unsupported", "damaged",
                               "too_large",      "mismatch",    "cancelled"};
    const auto& [line, byte, item] = error.place();
    return json_text({{"error",
                       {{"code", codes.at(static_cast<std::size_t>(error.code()))},
                        {"message", error.what()},
                        {"cause", error.cause()},
                        {"remedy", error.remedy()},
                        {"file", or_null(path_text(error.file()))},
                        {"line", or_null(line)},
                        {"byte", or_null(byte)},
                        {"item", or_null(item)}}}});
}

}  // namespace sinew
