#include <algorithm>
#include <bit>

#include "model/weight_rows.hpp"
#include "pack/floats.hpp"
#include "pack/meshes.hpp"

namespace sinew::pack {
namespace {

template <class Value, class Item>
std::vector<Value> at_corners(const runtime::Mesh& packed, const runtime::Array<Item>& items) {
    std::vector<Value> values;
    if (items.empty()) return values;
    values.reserve(packed.indices.size());
    for (const Index vertex : packed.indices) values.push_back(std::bit_cast<Value>(items[vertex]));
    return values;
}

void unpack_faces(const runtime::Mesh& packed, Mesh& mesh) {
    const auto point_at = [&](std::size_t corner) { return packed.points[packed.indices[corner]]; };
    mesh.faces.reserve(packed.indices.size() / 3, packed.indices.size());
    for (std::size_t corner = 0; corner < packed.indices.size(); corner += 3)
        mesh.faces.push_back({point_at(corner), point_at(corner + 1), point_at(corner + 2)});
    for (const runtime::Part& part : packed.parts)
        mesh.face_materials.insert(mesh.face_materials.end(), part.index_count / 3, part.material);
    if (std::ranges::count(mesh.face_materials, no_index) == std::ssize(mesh.face_materials))
        mesh.face_materials.clear();

    mesh.normals = at_corners<Vec3f>(packed, packed.normals);
    mesh.tangents = at_corners<Vec4f>(packed, packed.tangents);
    for (const runtime::UvSet& set : packed.uv_sets)
        mesh.uv_sets.push_back({std::string(set.name.view()), at_corners<Vec2f>(packed, set.uvs)});
    for (const runtime::ColorSet& set : packed.color_sets) {
        mesh.color_sets.push_back(
            {std::string(set.name.view()), at_corners<Vec4f>(packed, set.colors)});
    }
}

Skin unpack_skin(const runtime::Mesh& packed, std::span<const Index> vertex_of) {
    Skin skin{std::string(packed.skin_name.view()), static_cast<SkinningMethod>(packed.method)};
    for (const runtime::Joint& joint : packed.joints) {
        if (joint.node != no_index)
            skin.joints.push_back({joint.node, widen(joint.inverse_bind), joint.source_number});
    }
    std::vector<PointWeight> weights;
    for (std::size_t at = 0; at < packed.influences.size(); ++at) {
        const std::size_t vertex = at % packed.points.size();
        const Index point = packed.points[vertex];
        const runtime::Influences& four = packed.influences[at];
        for (std::size_t slot = 0; slot < 4 && vertex_of[point] == vertex; ++slot) {
            if (four.joints[slot] < skin.joints.size())
                weights.push_back({point, {four.joints[slot], four.weights[slot]}});
        }
    }
    skin.weights = gather_weights(weights, vertex_of.size());
    if (skin.method != SkinningMethod::blended) return skin;
    for (const Index vertex : vertex_of)
        skin.dual_quaternion_share.push_back(packed.dual_quaternion_share[vertex]);
    return skin;
}

MorphShape unpack_shape(const runtime::Mesh& mesh, const runtime::MorphShape& packed,
                        std::span<const Index> vertex_of) {
    std::vector<std::pair<Index, std::size_t>> moved;
    for (std::size_t at = 0; at < packed.vertices.size(); ++at) {
        const Index point = mesh.points[packed.vertices[at]];
        if (vertex_of[point] == packed.vertices[at]) moved.emplace_back(point, at);
    }
    std::ranges::sort(moved);
    MorphShape shape{packed.full_weight};
    for (const auto& [point, at] : moved) {
        shape.points.push_back(point);
        shape.offsets.push_back(widen(packed.offsets[at]));
        if (!packed.normal_offsets.empty())
            shape.normal_offsets.emplace_back(widen(packed.normal_offsets[at]));
    }
    return shape;
}

}  // namespace

Mesh unpack_mesh(const runtime::Mesh& packed) {
    // For each point, the one of its vertices that speaks for it.
    std::vector<Index> vertex_of(packed.points.empty() ? 0 : std::ranges::max(packed.points) + 1);
    for (Index vertex = 0; vertex < packed.points.size(); ++vertex)
        vertex_of[packed.points[vertex]] = vertex;

    Mesh mesh{std::string(packed.name.view())};
    for (const Index vertex : vertex_of) mesh.points.push_back(widen(packed.positions[vertex]));
    unpack_faces(packed, mesh);
    if (packed.joints[0].node != no_index) mesh.skin = unpack_skin(packed, vertex_of);
    for (const runtime::Morph& record : packed.morphs) {
        Morph& morph = mesh.morphs.emplace_back(Morph{std::string(record.name.view())});
        for (const runtime::MorphShape& shape : record.shapes)
            morph.shapes.push_back(unpack_shape(packed, shape, vertex_of));
    }
    return mesh;
}

}  // namespace sinew::pack
