#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "edit/posed_normals.hpp"
#include "edit/space.hpp"
#include "formats/fbx/clips.hpp"
#include "formats/fbx/deformers.hpp"
#include "formats/fbx/fbx.hpp"
#include "formats/fbx/hierarchy.hpp"
#include "formats/fbx/levels.hpp"
#include "formats/fbx/materials.hpp"
#include "formats/fbx/model_transform.hpp"
#include "formats/fbx/user_properties.hpp"
#include "sinew/model/report.hpp"

namespace sinew::fbx {
namespace {

void report_model(std::string_view kind, bool is_visible, Report& report) {
    const bool is_curve = kind == "Line" || kind == "NurbsCurve";
    const bool is_surface = !is_curve && (kind == "Patch" || kind.find("Nurb") != kind.npos);
    if (kind == "Camera" || kind == "Light") {
        report.note("skipped-object", "kept only the nodes of cameras and lights");
    } else if (is_surface && is_visible) {
        report.lose("skipped-geometry", "skipped NURBS and patches: convert them to polygons");
    } else if (is_surface || is_curve) {
        report.note("skipped-geometry", "kept only the nodes of curves and of hidden NURBS");
    }
}

/// What the scene does not lead to has lost a connection, or was left behind by an exporter.
void report_unconnected(const Object& object, bool has_takes, Report& report) {
    const Record& record = object.record;
    if (object.type == "Geometry" || object.type == "Deformer") {
        const bool has_content =
            count_numbers(record["PolygonVertexIndex"]) + count_numbers(record["Weights"]) > 0 ||
            (object.type == "Deformer" && object.subtype != "Cluster" && !object.inputs.empty());
        report.lose("unconnected", "left out meshes and deformers that are connected to nothing",
                    has_content ? 1 : 0);
    } else if (object.type == "AnimationLayer" && !has_takes && !object.inputs.empty()) {
        report.warn("unconnected", "left out animation layers that belong to no take");
    } else if (object.type == "AnimationCurve" || object.type == "AnimationLayer") {
        // Mixamo leaves curves, and Maya the layer that it has split into takes.
        report.note("unconnected", "left out leftover keys, which no take plays");
    }
}

/// Reports the objects that Sinew does not read, and those that the scene does not lead to.
void report_skipped(const Graph& graph, const Hierarchy& hierarchy, Report& report) {
    if (graph.version() > 7700) {
        report.warn(
            "newer-version",
            fmt::format("FBX version {} is newer than any that Sinew knows", graph.version()));
    }
    for (std::size_t node = 0; node < hierarchy.models.size(); ++node)
        report_model(hierarchy.models[node]->subtype, hierarchy.is_visible[node], report);

    const bool has_takes = std::ranges::any_of(
        graph.objects(), [](const Object& object) { return object.type == "AnimationStack"; });
    std::vector<bool> is_connected(graph.objects().size(), false);
    for (const Object& object : graph.objects()) {
        for (const Link& link : object.inputs) is_connected[graph.index_of(*link.object)] = true;
    }
    for (const Object& object : graph.objects()) {
        if (object.type == "Audio") {
            report.note("skipped-object", "skipped audio");
        } else if (!is_connected[graph.index_of(object)]) {
            report_unconnected(object, has_takes, report);
        } else if (object.type == "Deformer" && object.subtype == "VertexCacheDeformer") {
            if (object.properties.integer("Active", 1) == 0) {
                report.note("skipped-deformer", "skipped vertex caches that are switched off");
            } else {
                report.lose("skipped-deformer",
                            "skipped vertex caches: export the skin or blend shapes instead");
            }
        }
    }
}

/// The objects that hold a model's polygons. In version 6100 that is the model itself.
std::vector<const Object*> geometries_of(const Object& model) {
    if (model.record["PolygonVertexIndex"].exists()) return {&model};
    return model.inputs_of("Geometry", "Mesh");
}

/// Builds the character in the file's own space.
class SceneReader {
public:
    SceneReader(const Graph& graph, const Settings& settings, Input& input)
        : graph_(graph),
          settings_(settings),
          input_(input),
          hierarchy_(read_hierarchy(graph)),
          materials_(graph, settings, input, character_) {
        character_.nodes = hierarchy_.nodes;
        for (Index node = 0; node < hierarchy_.models.size(); ++node) {
            targets_.nodes[hierarchy_.models[node]] = node;
            character_.nodes[node].properties =
                read_user_properties(hierarchy_.models[node]->record, Owner::model, input);
        }
    }

    Character read() {
        report_skipped(graph_, hierarchy_, input_.report());
        read_scene_properties(graph_.root(), input_, character_);
        for (Index node = 0; node < hierarchy_.models.size(); ++node) {
            const Object& model = *hierarchy_.models[node];
            for (const Object* geometry : geometries_of(model)) {
                character_.instances.push_back(
                    {node, mesh_for(model, *geometry), hierarchy_.is_visible[node]});
            }
        }
        const std::vector<PlacedLevel> levels =
            find_levels(hierarchy_, character_, input_.report());
        if (!settings_.is_from_sinew) {
            find_cut_outs(character_, input_);
            mark_black_colors(character_, input_.report());
        }
        character_.clips =
            read_clips(graph_, settings_, {character_, hierarchy_, targets_}, input_);
        resolve_inheritance(character_, hierarchy_.inheritance, input_.budget());
        read_levels(levels, character_);
        return std::move(character_);
    }

private:
    /// Models share a mesh if they also share its materials and its geometric transform.
    Index mesh_for(const Object& model, const Object& source) {
        // Each pair of a model and a geometry goes through the lists of both.
        input_.budget().spend(
            model.inputs.size() + source.inputs.size() + source.record.children.size(),
            sizeof(Link), "placing the meshes");
        const Mat4 geometric = geometric_transform(model);
        // Bits, since a NaN has no place in any order.
        std::vector<std::uint64_t> elements(16);
        for (int at = 0; at < 16; ++at)
            elements[at] = std::bit_cast<std::uint64_t>(geometric[at / 4][at % 4] + 0.0);
        const auto [known, is_new] =
            meshes_.try_emplace({&source, model.inputs_of("Material"), elements},
                                static_cast<Index>(character_.meshes.size()));
        if (!is_new) return known->second;

        Geometry geometry = read_geometry(source.record, input_);
        materials_.assign(model, source.record, geometry);
        Mesh& mesh = character_.meshes.emplace_back(std::move(geometry.mesh));
        mesh.name = model.name;
        if (&source != &model)
            mesh.properties = read_user_properties(source.record, Owner::geometry, input_);
        mesh.skin = read_skin(source, mesh.points.size(), targets_.nodes, input_);
        for (BlendChannel& channel :
             read_blend_channels(source, mesh.points.size(), settings_, input_)) {
            for (const Link& driver : channel.drivers) {
                targets_.morphs[{driver.object, driver.property}].push_back(
                    {known->second, static_cast<Index>(mesh.morphs.size()), channel.morph.weight});
            }
            mesh.morphs.push_back(std::move(channel.morph));
        }
        if (geometric != Mat4(1.0)) transform_mesh(mesh, geometric);
        return known->second;
    }

    const Graph& graph_;
    const Settings& settings_;
    Input& input_;
    Character character_;
    Hierarchy hierarchy_;
    MaterialReader materials_;
    Targets targets_;
    std::map<std::tuple<const Object*, std::vector<const Object*>, std::vector<std::uint64_t>>,
             Index>
        meshes_;
};

Character read_scene(Input& input) {
    const auto parse = is_binary(input.bytes()) ? parse_binary : parse_text;
    Document document = parse(input.bytes(), input.options().limits);
    inflate_meshes(document, input.budget());
    const Graph graph(document);
    const Settings settings = read_settings(graph, input.report());

    Character character = SceneReader(graph, settings, input).read();
    convert_space(character, settings);
    input.state_space({settings.axes, settings.metres_per_unit});
    return character;
}

}  // namespace

bool recognises(ByteView bytes) {
    return is_binary(bytes) || is_text(bytes);
}

Character read(Input& input) {
    Character character = read_scene(input);
    input.report().note("posed-normals",
                        "took the normals of a mesh that was saved posed back to its bind pose",
                        unpose_normals(character));
    return character;
}

}  // namespace sinew::fbx
