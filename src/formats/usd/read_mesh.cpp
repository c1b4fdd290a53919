#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/usd/scene.hpp"
#include "geometry/normals.hpp"

namespace sinew::usd {
namespace {

/// Where the mesh's faces and corners are among the prim's, some of which are left out.
struct SourceFaces {
    std::size_t face_count = 0;
    std::size_t corner_count = 0;
    std::vector<Index> face_of_corner;
    std::vector<Index> corners;
};

SourceFaces read_faces(Scene& scene, const Prim& prim, Mesh& mesh) {
    const Stage& stage = scene.stage;
    const std::vector<Index> sizes = stage.integers(still_value(prim["faceVertexCounts"]));
    const std::vector<Index> points = stage.integers(still_value(prim["faceVertexIndices"]));
    const auto require = [&](bool holds, const char* fault) {
        if (!holds) throw damaged(fault, Place::at_item(std::string(prim.path)));
    };
    require(std::ranges::all_of(points, [&](Index point) { return point < mesh.points.size(); }),
            "a face uses a point that is not there");
    std::vector<bool> is_hole(sizes.size());
    for (const Index face : stage.integers(still_value(prim["holeIndices"]))) {
        if (face < sizes.size()) is_hole[face] = true;
    }
    SourceFaces source{sizes.size(), points.size()};
    Index start = 0;
    for (Index face = 0; face < sizes.size(); start += sizes[face++]) {
        require(sizes[face] <= points.size() - start, "its faces have more corners than it has");
        if (sizes[face] < 3 || is_hole[face]) continue;
        mesh.faces.push_back(std::span(points).subspan(start, sizes[face]));
        for (Index corner = start; corner < start + sizes[face]; ++corner) {
            source.face_of_corner.push_back(face);
            source.corners.push_back(corner);
        }
    }
    require(start == points.size(), "it has corners that no face uses");
    scene.input.report().note("skipped-faces",
                              "left out faces that are holes, or have fewer than three corners",
                              sizes.size() - mesh.faces.size());
    return source;
}

/// Returns how many there were.
template <class Value>
std::size_t zero_non_finite(std::vector<Value>& values) {
    std::size_t count = 0;
    for (Value& value : values) {
        if (std::isfinite(glm::dot(value, value))) continue;
        value = Value(0);
        ++count;
    }
    return count;
}

/// Reads *primvars*: attributes that have a value for the mesh, or for each face, point or corner.
class PrimvarReader {
public:
    PrimvarReader(Scene& scene, const Prim& prim, const Mesh& mesh, const SourceFaces& source)
        : scene_(scene), prim_(prim), mesh_(mesh), source_(source) {}

    /// One value for each corner, or none.
    template <class Value>
    [[nodiscard]] std::vector<Value> read(const Json& attribute,
                                          std::string_view usual = "constant") const {
        std::vector<Value> values = scene_.stage.reals<Value>(still_value(attribute));
        if (values.empty()) return {};
        scene_.input.report().warn("not-a-number",
                                   "normals, UVs or colours that are not finite become 0",
                                   zero_non_finite(values));
        const std::string_view interpolation = attribute["interpolation"].text(usual);
        std::span<const Index> items = mesh_.faces.items();
        std::size_t count = mesh_.points.size();
        if (interpolation == "faceVarying") items = source_.corners, count = source_.corner_count;
        if (interpolation == "uniform") items = source_.face_of_corner, count = source_.face_count;
        scene_.input.budget().spend(items.size(), sizeof(Value), "its primvars");
        if (interpolation == "constant") return std::vector<Value>(items.size(), values[0]);
        if (values.size() < count) {
            scene_.input.report().warn(
                "skipped-primvar", fmt::format("left out a primvar of {} that has too few values",
                                               in_quotes(prim_.path)));
            return {};
        }
        std::vector<Value> corners;
        corners.reserve(items.size());
        for (const Index item : items) corners.push_back(values[item]);
        return corners;
    }

    [[nodiscard]] std::vector<Vec4f> read_colors(const Json& color, const Json& opacity) const {
        if (color["type"].text("").starts_with("color4")) return read<Vec4f>(color);
        const std::vector<float> alphas = read<float>(opacity);
        std::vector<Vec4f> colors;
        for (const Vec3f& rgb : read<Vec3f>(color))
            colors.emplace_back(rgb, alphas.empty() ? 1 : alphas[colors.size()]);
        return colors;
    }

private:
    Scene& scene_;
    const Prim& prim_;
    const Mesh& mesh_;
    const SourceFaces& source_;
};

void read_normals(Scene& scene, const Prim& prim, const PrimvarReader& primvars, Mesh& mesh) {
    const std::string_view scheme = token_of(prim["subdivisionScheme"], "catmullClark");
    if (scheme == "none") {
        mesh.normals = prim["primvars:normals"] ? primvars.read<Vec3f>(prim["primvars:normals"])
                                                : primvars.read<Vec3f>(prim["normals"], "vertex");
    } else if (scheme != "bilinear") {
        scene.input.report().note(
            "subdivision", "read subdivision surfaces as their control meshes, shaded smooth");
        const std::vector<Vec3> normals = point_normals(mesh.points, mesh.faces);
        const double side = token_of(prim["orientation"]) == "leftHanded" ? -1 : 1;
        for (const Index point : mesh.faces.items())
            mesh.normals.emplace_back(normals[point] * side);
    }
}

void read_sets(const Prim& prim, const PrimvarReader& primvars, Mesh& mesh) {
    constexpr std::string_view prefix = "primvars:";
    std::vector<std::string> names = prim.json["attributes"].keys();
    std::ranges::stable_partition(names, [](const std::string& name) {
        return name == "primvars:st" || name == "primvars:displayColor";
    });
    for (const std::string& full_name : names) {
        if (!full_name.starts_with(prefix)) continue;
        const std::string name = full_name.substr(prefix.size());
        const Json attribute = prim[full_name];
        const std::string_view type = attribute["type"].text();
        if (type.starts_with("texCoord2") || (type == "float2[]" && !is_constant(attribute))) {
            UvSet set{name, primvars.read<Vec2f>(attribute)};
            if (!set.uvs.empty()) mesh.uv_sets.push_back(std::move(set));
        } else if (type.starts_with("color") && !is_constant(attribute)) {
            const bool is_data = name != "displayColor";
            ColorSet set{
                name,
                primvars.read_colors(attribute, prim[is_data ? "" : "primvars:displayOpacity"]),
                is_data};
            if (!set.colors.empty()) mesh.color_sets.push_back(std::move(set));
        }
    }
}

/// A mesh with no material shows its display colour.
Index plain_material(Scene& scene, const Prim& prim, bool is_double_sided) {
    const Json color = prim.inherited("primvars:displayColor");
    if ((!color || !is_constant(color)) && !is_double_sided) return no_index;
    Material material{prim.name()};
    if (is_constant(color)) material.base_color = {scene.stage.real(color, Vec3f(1)), 1};
    material.double_sided = is_double_sided;
    scene.character.materials.push_back(std::move(material));
    return static_cast<Index>(scene.character.materials.size() - 1);
}

void read_face_materials(Scene& scene, const Prim& prim, const SourceFaces& source, Mesh& mesh) {
    const Stage& stage = scene.stage;
    const bool is_double_sided =
        stage.integers(still_value(prim["doubleSided"])) == std::vector{1U};
    const auto material_of = [&](const Prim& part) {
        const Prim* material = stage.find(part.json["material"].text(""));
        return material == nullptr ? no_index
                                   : read_material(scene, *material, mesh, is_double_sided);
    };
    std::vector<Index> materials(source.face_count, no_index);
    for (const Prim* subset : prim.children) {
        if (subset->type != "GeomSubset" || token_of((*subset)["elementType"], "face") != "face" ||
            subset->json["material"].text("") == prim.json["material"].text(""))
            continue;
        const Index material = material_of(*subset);
        for (const Index face : stage.integers(still_value((*subset)["indices"]))) {
            if (face < materials.size()) materials[face] = material;
        }
    }
    if (std::ranges::count(materials, no_index) > 0) {
        const Index own = material_of(prim);
        std::ranges::replace(materials, no_index,
                             own != no_index ? own : plain_material(scene, prim, is_double_sided));
    }
    if (std::ranges::all_of(materials, [](Index material) { return material == no_index; })) return;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face)
        mesh.face_materials.push_back(materials[source.face_of_corner[mesh.faces.start(face)]]);
}

/// Points that have time samples become a morph for each, which fades in and out.
void read_point_samples(Scene& scene, const Prim& prim, Mesh& mesh) {
    const std::vector<Stage::Sample> samples = scene.stage.samples(prim["points"]);
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const std::vector<Vec3> points = scene.stage.reals<Vec3>(samples[at].value);
        if (points == mesh.points) continue;
        if (points.size() != mesh.points.size()) {
            scene.lose("skipped-deformer", prim, "changes its count of points over time");
            return;
        }
        MorphShape shape;
        for (Index point = 0; point < points.size(); ++point) {
            if (points[point] == mesh.points[point]) continue;
            shape.points.push_back(point);
            shape.offsets.push_back(points[point] - mesh.points[point]);
        }
        MorphTrack track{static_cast<Index>(scene.character.meshes.size()),
                         static_cast<Index>(mesh.morphs.size())};
        for (std::size_t key = at == 0 ? 0 : at - 1; key < std::min(at + 2, samples.size());
             ++key) {
            track.weight.times.push_back(samples[key].seconds);
            track.weight.values.push_back(key == at ? 1 : 0);
        }
        scene.clip().morph_tracks.push_back(std::move(track));
        mesh.morphs.push_back({fmt::format("points.{}", at), 0, {std::move(shape)}});
        scene.input.report().note("point-samples", "made morphs of time samples of points");
    }
}

}  // namespace

Mesh read_mesh(Scene& scene, const Prim& prim) {
    const Json own = prim.own["mesh"];
    Mesh mesh{std::string(own["name"].text(prim.name()))};
    mesh.properties = scene.stage.file.properties(own);
    const bool has_default = prim["points"]["samples"].size() > 1 && prim["points"]["default"];
    mesh.points = scene.stage.reals<Vec3>(has_default ? prim["points"]["default"]
                                                      : still_value(prim["points"]));
    if (mesh.points.empty()) {
        if (prim["faceVertexIndices"]) scene.lose("skipped-geometry", prim, "has no points");
        return mesh;
    }
    if (prim["faceVertexIndices"]["varies"].flag())
        scene.lose("skipped-deformer", prim, "changes its faces over time");

    const SourceFaces source = read_faces(scene, prim, mesh);
    const PrimvarReader primvars(scene, prim, mesh, source);
    read_normals(scene, prim, primvars, mesh);
    read_sets(prim, primvars, mesh);
    read_face_materials(scene, prim, source, mesh);
    for (UvSet& set : mesh.uv_sets) set.name = std::string(own["sets"][set.name].text(set.name));
    for (ColorSet& set : mesh.color_sets)
        set.name = std::string(own["sets"][set.name].text(set.name));
    if (token_of(prim["orientation"]) == "leftHanded") reverse_faces(mesh);
    read_point_samples(scene, prim, mesh);
    return mesh;
}

}  // namespace sinew::usd
