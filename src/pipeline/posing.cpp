#include <functional>

#include "edit/levels.hpp"
#include "edit/space.hpp"
#include "geometry/folds.hpp"
#include "geometry/normals.hpp"
#include "io/files.hpp"
#include "pack/pack.hpp"
#include "preview/runtime_pose.hpp"
#include "report/json.hpp"
#include "sinew/pipeline/diagnosis.hpp"
#include "weights/matching/extract.hpp"

namespace sinew {
namespace {

JsonValue matrix_json(const Mat4& matrix) {
    JsonValue numbers = JsonValue::array();
    for (int element = 0; element < 16; ++element)
        numbers.push_back(matrix[element / 4][element % 4]);
    return numbers;
}

JsonValue skin_json(const Character& character, const Mesh& mesh, const std::vector<Mat4>& world) {
    JsonValue joints = JsonValue::array();
    for (const Joint& joint : mesh.skin->joints) {
        joints.push_back({{"name", character.nodes[joint.node].name},
                          {"node", joint.node},
                          {"inverse_bind", matrix_json(joint.inverse_bind)},
                          {"skinning", matrix_json(world[joint.node] * joint.inverse_bind)}});
    }
    return {{"mesh", mesh.name}, {"joints", joints}};
}

JsonValue pose_json(const Character& character, const Pose& pose, const std::vector<Mat4>& world,
                    const std::string& space) {
    JsonValue joints = JsonValue::array();
    for (const Node& node : character.nodes) {
        const std::size_t index = joints.size();
        joints.push_back({{"name", node.name},
                          {"parent", index_json(node.parent)},
                          {"local", matrix_json(pose.locals[index].matrix())},
                          {"world", matrix_json(world[index])},
                          {"skinning", nullptr}});
    }
    JsonValue skins = JsonValue::array();
    JsonValue morphs = JsonValue::array();
    const std::vector<bool> is_lower = lower_meshes(character);
    for (std::size_t index = 0; index < character.meshes.size(); ++index) {
        if (is_lower[index]) continue;
        const Mesh& mesh = character.meshes[index];
        for (std::size_t morph = 0; morph < mesh.morphs.size(); ++morph) {
            morphs.push_back({{"mesh", mesh.name},
                              {"name", mesh.morphs[morph].name},
                              {"weight", pose.morph_weights[index][morph]}});
        }
        if (!mesh.skin) continue;
        skins.push_back(skin_json(character, mesh, world));
        for (const JsonValue& joint : skins.back()["joints"]) {
            JsonValue& first_skinning = joints[joint["node"].get<std::size_t>()]["skinning"];
            if (first_skinning.is_null()) first_skinning = joint["skinning"];
        }
    }
    return {{"space", space + "; matrices column by column"},
            {"joints", joints},
            {"skins", skins},
            {"morphs", morphs}};
}

constexpr const char* own_space = "right-handed, Y up, metres";

using SurfaceOf = std::function<Surface(const Instance&)>;

/// Each instance as a plain mesh in world space.
Character snapshot(const Character& character, const SurfaceOf& surface_of) {
    Character still;
    still.origin.files = character.origin.files;
    for (const Instance& instance : character.instances) {
        const Mesh& source = character.meshes[instance.mesh];
        Surface surface = surface_of(instance);
        Mesh mesh{source.name, std::move(surface.points), source.faces};
        mesh.normals = std::move(surface.normals);
        if (!source.uv_sets.empty()) mesh.uv_sets = {source.uv_sets[0]};
        if (source.skin) split_folded_faces(mesh, source);
        if (surface.mirrored) reverse_faces(mesh);
        if (mesh.normals.empty()) mesh.normals = flat_normals(mesh);

        const auto index = static_cast<Index>(still.meshes.size());
        still.meshes.push_back(std::move(mesh));
        still.nodes.push_back({character.nodes[instance.node].name});
        still.instances.push_back({index, index});
    }
    return still;
}

void write_posed(const Character& character, const Pose& pose, const std::vector<Mat4>& world,
                 const SurfaceOf& surface_of, const std::filesystem::path& output, Report& report,
                 const char* space = own_space) {
    if (extension_of(output) == ".obj") {
        write_character(snapshot(character, surface_of), output, report);
    } else if (extension_of(output) == ".json") {
        const std::string text = json_text(pose_json(character, pose, world, space));
        write_file(output, Bytes(text.begin(), text.end()), character.origin.files);
    } else {
        throw Error(ErrorCode::usage, "a pose cannot be written with this extension",
                    "Use .obj for the surface or .json for the joints.", {}, output);
    }
}

void write_exact(const Character& character, const Pose& pose, const std::filesystem::path& output,
                 Report& report, const char* space) {
    const std::vector<Mat4> world = world_matrices(character, pose);
    const auto surface_of = [&](const Instance& instance) {
        return pose_surface(character, instance, pose, world);
    };
    write_posed(character, pose, world, surface_of, output, report, space);
}

}  // namespace

void write_pose(const Character& character, const Pose& pose, const std::filesystem::path& output,
                Report& report) {
    require_more_than_weights(character);
    write_exact(character, pose, output, report, own_space);
}

void write_pose(std::span<const std::filesystem::path> inputs, const Moment& moment,
                const std::filesystem::path& output, Report& report, const ReadOptions& options,
                const SpaceRequest& space) {
    const EngineSpace wanted = complete(space);
    ReadOptions read = options;
    // The frame may be one of those that the file's stated range leaves out.
    read.whole_take = read.whole_take || moment.source_frame;
    Character character = load(inputs, report, read);
    if (wanted != EngineSpace()) {
        enter_space(character, wanted);
        write_exact(character, pose_at(character, moment, report), output, report, "as asked for");
        return;
    }
    const auto* source = std::any_cast<pack::Source>(&character.origin.record);
    if (source == nullptr || !source->file || inputs.size() > 1 || moment.bind_pose) {
        write_pose(character, pose_at(character, moment, report), output, report);
        return;
    }
    const RuntimePose played(pack::open_asset(*source->file),
                             find_instant(character, moment, report));
    const Pose pose = played.pose();
    const std::vector<Mat4> world = played.world_matrices();
    const auto surface_of = [&](const Instance& instance) {
        Surface surface =
            played.surface(instance, character.meshes[instance.mesh], Normals::compute);
        // The runtime leaves the winding of faces to its caller.
        surface.mirrored = pose_surface(character, instance, pose, world, Normals::skip).mirrored;
        return surface;
    };
    write_posed(character, pose, world, surface_of, output, report);
}

Diagnosis diagnose_engine(const Character& character, const std::filesystem::path& computed,
                          const Moment& moment, Report& report) {
    const auto [clip, seconds] = find_instant(character, moment, report);
    // Only the points matter, so a missing material library is not worth a word.
    Report discarded;
    return diagnose_engine(character, read_character(computed, discarded), clip, seconds);
}

}  // namespace sinew
