#include <numeric>

#include "formats/usd/time_samples.hpp"
#include "formats/usd/writer.hpp"
#include "model/bounding_box.hpp"
#include "model/weight_rows.hpp"

namespace sinew::usd {
namespace {

/// A primvar with a value for each corner. Corners that agree at a point share an index, which is
/// how other programs tell where the seams are.
template <class Value>
void write_corners(LayerText& layer, std::string_view type, std::string_view name, const Mesh& mesh,
                   const std::vector<Value>& corners) {
    std::vector<Value> values;
    std::vector<Index> indices;
    std::vector<Index> latest(mesh.points.size(), no_index);
    std::vector<Index> earlier;  // For each value, the one before it at its point.
    for (const Index point : mesh.faces.items()) {
        constexpr int most_tries = 32;
        const Value& value = corners[indices.size()];
        Index index = latest[point];
        for (int tries = 0; index != no_index && values[index] != value; ++tries)
            index = tries < most_tries ? earlier[index] : no_index;
        if (index == no_index) {
            index = static_cast<Index>(values.size());
            values.push_back(value);
            earlier.push_back(std::exchange(latest[point], index));
        }
        indices.push_back(index);
    }
    const std::string declaration = fmt::format("{}[] primvars:{}", type, name);
    if (std::ranges::all_of(earlier, [](Index index) { return index == no_index; })) {
        std::vector<Value> at_points;
        for (const Index index : latest) at_points.push_back(values[index == no_index ? 0 : index]);
        layer.set(declaration, at_points, R"(interpolation = "vertex")");
        return;
    }
    layer.set(declaration, values, R"(interpolation = "faceVarying")");
    layer.set(fmt::format("int[] primvars:{}:indices", name), indices);
}

std::string color_primvar(const Mesh& mesh, std::size_t set) {
    return set == 0 && !mesh.color_sets[0].is_data ? "displayColor" : fmt::format("color{}", set);
}

void write_surface(Writer& writer, const Mesh& mesh) {
    LayerText& layer = writer.layer;
    std::vector<Index> sizes;
    for (std::size_t face = 0; face < mesh.faces.size(); ++face)
        sizes.push_back(static_cast<Index>(mesh.faces[face].size()));
    const BoundingBox box = box_around(mesh.points);
    layer.set("uniform token subdivisionScheme", "none");
    layer.set("float3[] extent", std::vector{box.low, box.high});
    layer.set("int[] faceVertexCounts", sizes);
    layer.set("int[] faceVertexIndices",
              std::vector(mesh.faces.items().begin(), mesh.faces.items().end()));
    layer.set("point3f[] points", mesh.points);
    if (!mesh.normals.empty()) write_corners(layer, "normal3f", "normals", mesh, mesh.normals);
    for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set)
        write_corners(layer, "texCoord2f", uv_primvar(set), mesh, mesh.uv_sets[set].uvs);
    for (std::size_t set = 0; set < mesh.color_sets.size(); ++set) {
        const std::vector<Vec4f>& colors = mesh.color_sets[set].colors;
        const std::string name = color_primvar(mesh, set);
        if (name != "displayColor") {
            write_corners(layer, "color4f", name, mesh, colors);
            continue;
        }
        write_corners(layer, "color3f", name, mesh,
                      std::vector<Vec3f>(colors.begin(), colors.end()));
        std::vector<double> alphas;
        for (const Vec4f& color : colors) alphas.push_back(color.a);
        if (std::ranges::min(alphas) < 1)
            write_corners(layer, "float", "displayOpacity", mesh, alphas);
        if (!mesh.face_materials.empty())
            writer.report.warn("vertex-colors",
                               "wrote vertex colours as display colours, which USD "
                               "shows only where there is no material");
    }
    if (!mesh.tangents.empty())
        writer.report.note("layers-left-out", "left out tangents, which USD's renderers compute");
}

bool uses_dual_quaternions(const Skin& skin, Report& report) {
    if (skin.method != SkinningMethod::blended) return skin.method != SkinningMethod::linear;
    report.warn("skinning-method",
                "USD cannot blend linear and dual-quaternion skinning, so each "
                "mesh has the one that it has more of");
    const std::vector<double>& shares = skin.dual_quaternion_share;
    return 2 * std::accumulate(shares.begin(), shares.end(), 0.0) >
           static_cast<double>(shares.size());
}

/// Every point has as many weights, largest first. USD does not divide by their sum.
void write_weights(LayerText& layer, const Mesh& mesh, const RigBinding& binding) {
    std::vector<PointWeight> weights;
    for (Index point = 0; point < (mesh.skin ? mesh.points.size() : 1); ++point) {
        const double total = mesh.skin ? total_weight(mesh.skin->weights[point]) : 0;
        if (total <= negligible_weight) {
            weights.push_back({point, {binding.joints.back(), 1}});
            continue;
        }
        for (const auto& [joint, weight] : mesh.skin->weights[point])
            weights.push_back({point, {binding.joints[joint], weight / total}});
    }
    Rows<Influence> rows = gather_weights(weights, weights.back().point + 1);
    std::size_t width = 1;
    for (std::size_t point = 0; point < rows.size(); ++point)
        width = std::max(width, rows[point].size());
    std::vector<Index> joints(rows.size() * width);
    std::vector<double> values(joints.size());
    for (std::size_t point = 0; point < rows.size(); ++point) {
        std::ranges::stable_sort(rows[point], std::greater(), &Influence::weight);
        for (std::size_t at = 0; at < rows[point].size(); ++at) {
            joints[point * width + at] = rows[point][at].joint;
            values[point * width + at] = rows[point][at].weight;
        }
    }
    const std::string layout = fmt::format(R"(elementSize = {}; interpolation = "{}")", width,
                                           mesh.skin ? "vertex" : "constant");
    layer.set("int[] primvars:skel:jointIndices", joints, layout);
    layer.set("float[] primvars:skel:jointWeights", values, layout);
}

void write_binding(Writer& writer, const Mesh& mesh, const RigBinding& binding) {
    LayerText& layer = writer.layer;
    layer.line("rel skel:skeleton = <{}>", skeleton_path);
    layer.set("matrix4d primvars:skel:geomBindTransform", binding.geometry_bind);
    if (mesh.skin && uses_dual_quaternions(*mesh.skin, writer.report))
        layer.set("uniform token primvars:skel:skinningMethod", "dualQuaternion");
    write_weights(layer, mesh, binding);
    // A skinned mesh's own transform moves no point, but tells a renderer which side is outside.
    if (is_mirrored(binding.geometry_bind)) {
        layer.set("matrix4d xformOp:transform", binding.geometry_bind);
        layer.line(R"(uniform token[] xformOpOrder = ["xformOp:transform"])");
    }
}

/// OpenUSD refuses an in-between that is so near to a weight of 1.
bool is_main_shape(const MorphShape& shape) {
    return std::abs(shape.full_weight - 1) <= 1e-5;
}

/// USD's main shape is at a weight of 1, and its in-betweens move the same points.
void write_blend_shape(LayerText& layer, const Morph& morph) {
    std::vector<Index> points;
    bool has_normals = false;
    for (const MorphShape& shape : morph.shapes) {
        points.insert(points.end(), shape.points.begin(), shape.points.end());
        has_normals = has_normals || !shape.normal_offsets.empty();
    }
    if (points.empty()) points.push_back(0);
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    layer.set("uniform int[] pointIndices", points);

    const auto write_at = [&](double weight, const std::string& name,
                              const std::string& normals_name) {
        std::vector<Vec3> offsets(points.size());
        std::vector<Vec3> normals(points.size());
        const std::vector<double> amounts = shape_weights(morph, weight);
        for (std::size_t index = 0; index < amounts.size(); ++index) {
            const MorphShape& shape = morph.shapes[index];
            for (std::size_t at = 0; amounts[index] != 0 && at < shape.points.size(); ++at) {
                const auto place =
                    std::ranges::lower_bound(points, shape.points[at]) - points.begin();
                offsets[place] += shape.offsets[at] * amounts[index];
                if (!shape.normal_offsets.empty())
                    normals[place] += Vec3(shape.normal_offsets[at]) * amounts[index];
            }
        }
        layer.set("uniform vector3f[] " + name, offsets,
                  weight == 1 ? "" : "weight = " + literal(weight));
        if (has_normals) layer.set("uniform vector3f[] " + normals_name, normals);
    };
    write_at(1, "offsets", "normalOffsets");
    for (std::size_t index = 0; index < morph.shapes.size(); ++index) {
        const double weight = morph.shapes[index].full_weight;
        const std::string name = fmt::format("inbetweens:shape{}", index);
        if (!is_main_shape(morph.shapes[index])) write_at(weight, name, name + ":normalOffsets");
    }
}

void write_blend_shapes(Writer& writer, Index mesh, Identifiers& children) {
    const std::vector<Morph>& morphs = writer.character.meshes[mesh].morphs;
    if (morphs.empty()) return;
    std::string targets;
    for (const Morph& morph : morphs) {
        const std::string identifier = children.make(morph.name);
        targets += fmt::format("{}<{}>", targets.empty() ? "" : ", ", identifier);
        PrimHeader header{"BlendShape", identifier, morph.name};
        if (std::ranges::none_of(morph.shapes, is_main_shape)) header.own["has_added_shape"] = true;
        writer.layer.open(header);
        write_blend_shape(writer.layer, morph);
        writer.layer.close();
    }
    writer.layer.set("uniform token[] skel:blendShapes", writer.channels[mesh]);
    writer.layer.line("rel skel:blendShapeTargets = [{}]", targets);
}

void write_face_materials(Writer& writer, const Mesh& mesh, Identifiers& children) {
    std::map<Index, std::vector<Index>> faces;
    for (Index face = 0; face < mesh.faces.size(); ++face)
        faces[mesh.material_of(face)].push_back(face);
    const bool is_shared = faces.size() == 1;
    faces.erase(no_index);
    LayerText& layer = writer.layer;
    const std::vector<Material>& materials = writer.character.materials;
    if (std::ranges::any_of(faces,
                            [&](const auto& part) { return materials[part.first].double_sided; }))
        layer.line("uniform bool doubleSided = true");
    if (!is_shared)
        layer.set("uniform token subsetFamily:materialBind:familyType", "nonOverlapping");
    for (const auto& [material, indices] : faces) {
        if (!is_shared) {
            layer.open({.type = "GeomSubset",
                        .identifier = children.make(materials[material].name),
                        .schemas = {"MaterialBindingAPI"}});
            layer.set("uniform token elementType", "face");
            layer.set("uniform token familyName", "materialBind");
            layer.set("int[] indices", indices);
        }
        layer.line("rel material:binding = <{}>", writer.material_paths[material]);
        if (!is_shared) layer.close();
    }
}

void write_visibility(Writer& writer, Index instance) {
    const auto word = [](bool is_visible) { return is_visible ? "inherited" : "invisible"; };
    const bool is_visible = writer.character.instances[instance].visible;
    const auto track = writer.visibility.find(instance);
    if (!is_visible || track != writer.visibility.end())
        writer.layer.set("token visibility", word(is_visible));
    if (track == writer.visibility.end()) return;
    TimeSamples times(*writer.clip);
    times.add(*track->second);
    writer.layer.set_samples("token visibility", times.samples(), [&](double seconds) {
        return word(sample(*track->second, seconds) != 0);
    });
}

nlohmann::json describe_mesh(const Mesh& mesh, std::string_view prim_name) {
    nlohmann::json own = own_data(mesh.properties);
    if (mesh.name != prim_name) own["name"] = mesh.name;
    if (mesh.skin) own["skin"] = mesh.skin->name;
    for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set)
        own["sets"][uv_primvar(set)] = mesh.uv_sets[set].name;
    for (std::size_t set = 0; set < mesh.color_sets.size(); ++set)
        own["sets"][color_primvar(mesh, set)] = mesh.color_sets[set].name;
    return own;
}

}  // namespace

void write_instance(Writer& writer, Index index, Identifiers& siblings) {
    const Instance& instance = writer.character.instances[index];
    const Mesh& mesh = writer.character.meshes[instance.mesh];
    if (mesh.faces.empty()) {
        writer.report.note("meshes-left-out", "left out meshes that have no faces");
        return;
    }
    const Node& node = writer.character.nodes[instance.node];
    const std::optional<RigBinding>& binding = writer.rig.bindings[index];
    const Index joint = writer.rig.joint_of_node[instance.node];
    const bool stands_for_node = binding && joint == no_index;
    const std::string& name = stands_for_node ? node.name : mesh.name;
    PrimHeader header{"Mesh", siblings.make(name), name, {"MaterialBindingAPI"}};
    if (binding) header.schemas.emplace_back("SkelBindingAPI");
    if (stands_for_node) header.own = own_data(node.properties);
    if (mesh.skin && !stands_for_node) header.own["joint"] = joint;
    header.own["mesh"] = describe_mesh(mesh, name);

    writer.layer.open(header);
    write_visibility(writer, index);
    write_surface(writer, mesh);
    if (binding) write_binding(writer, mesh, *binding);
    Identifiers children;
    write_blend_shapes(writer, instance.mesh, children);
    write_face_materials(writer, mesh, children);
    writer.layer.close();
}

}  // namespace sinew::usd
