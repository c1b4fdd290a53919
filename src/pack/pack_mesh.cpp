#include <algorithm>
#include <bit>
#include <limits>
#include <list>
#include <numeric>
#include <tuple>
#include <vector>

#include <meshoptimizer.h>

#include "base/messages.hpp"
#include "model/weight_rows.hpp"
#include "pack/floats.hpp"
#include "pack/meshes.hpp"
#include "sinew/geometry/triangles.hpp"
#include "sinew/model/mesh.hpp"
#include "sinew/runtime/mesh.hpp"
#include "weights/tools/export_weights.hpp"

namespace sinew::pack {
namespace {

/// Vertices with the same joints that are not yet in a block.
struct JointGroup {
    std::span<const Influence> row;
    std::span<const Index> vertices;
};

/// How far down the sorted groups a block looks for the next that suits it.
constexpr std::size_t search_width = 128;

/// The group that adds the fewest joints to the block, and among those the one with the most.
std::list<JointGroup>::iterator best_match(std::list<JointGroup>& joint_groups,
                                           std::span<const Index> joints) {
    auto best = joint_groups.begin();
    std::pair<std::ptrdiff_t, std::ptrdiff_t> least{no_index, 0};
    auto joint_group = joint_groups.begin();
    for (std::size_t seen = 0; seen < search_width && joint_group != joint_groups.end();
         ++seen, ++joint_group) {
        const auto added = std::ranges::count_if(joint_group->row, [&](const Influence& influence) {
            return !std::ranges::binary_search(joints, influence.joint);
        });
        const std::pair cost{added, -std::ssize(joint_group->row)};
        if (cost < least) std::tie(least, best) = std::pair(cost, joint_group);
    }
    return best;
}

/// An order for vertices in which each block of the runtime has few joints between them, since a
/// block costs the same for a joint that moves one vertex as for one that moves them all.
/// `weights` has a row for each point, by ascending joint.
std::vector<Index> order_for_blocks(std::span<const Index> point_of_vertex,
                                    const Rows<Influence>& weights) {
    const auto row_of = [&](Index vertex) { return weights[point_of_vertex[vertex]]; };
    const auto is_before = [&](Index a, Index b) {
        return std::ranges::lexicographical_compare(row_of(a), row_of(b), {}, &Influence::joint,
                                                    &Influence::joint);
    };
    std::vector<Index> sorted(point_of_vertex.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, is_before);

    // A group fills whole blocks by itself, and only what is left over must share.
    std::vector<Index> order;
    order.reserve(sorted.size());
    std::list<JointGroup> joint_groups;
    for (auto from = sorted.begin(); from != sorted.end();) {
        const auto to = std::upper_bound(from, sorted.end(), *from, is_before);
        const auto left_over = to - (to - from) % runtime::block_size;
        order.insert(order.end(), from, left_over);
        if (left_over != to) joint_groups.push_back({row_of(*from), {left_over, to}});
        from = to;
    }

    std::vector<Index> joints;
    while (!joint_groups.empty()) {
        const std::size_t room = runtime::block_size - order.size() % runtime::block_size;
        if (room == runtime::block_size) joints.clear();
        const auto joint_group =
            joints.empty() ? joint_groups.begin() : best_match(joint_groups, joints);
        for (const Influence& influence : joint_group->row) {
            const auto place = std::ranges::lower_bound(joints, influence.joint);
            if (place == joints.end() || *place != influence.joint)
                joints.insert(place, influence.joint);
        }
        const auto taken =
            joint_group->vertices.first(std::min(room, joint_group->vertices.size()));
        order.insert(order.end(), taken.begin(), taken.end());
        joint_group->vertices = joint_group->vertices.subspan(taken.size());
        if (joint_group->vertices.empty()) joint_groups.erase(joint_group);
    }
    return order;
}

/// `bind_unweighted_points`, normalised and by ascending joint.
Rows<Influence> palette_weights(const Mesh& mesh) {
    const Rows<Influence> bound = bind_unweighted_points(mesh);
    std::vector<PointWeight> weights;
    for (Index point = 0; point < bound.size(); ++point) {
        const double total = total_weight(bound[point]);
        for (const auto& [joint, weight] : bound[point])
            weights.push_back({point, {joint, static_cast<float>(weight / total)}});
    }
    return gather_weights(weights, mesh.points.size());
}

/// The vertices, in the order of the file.
struct Layout {
    std::vector<Index> point_of;
    std::vector<Index> corner_of;  ///< `no_index` for a point that no face uses.
    std::vector<Index> indices;
    std::vector<runtime::Part> parts;
};

/// The triangles by material, each material's in an order that suits a GPU's vertex cache.
void order_triangles(const Mesh& mesh, std::span<const Index> of_corner, VertexOrder order,
                     Layout& layout) {
    std::vector<Triangle> triangles = triangulate(mesh);
    const auto material_of = [&](const Triangle& triangle) {
        return mesh.material_of(triangle.face);
    };
    std::ranges::stable_sort(triangles, {}, material_of);
    std::vector<Index>& indices = layout.indices;
    std::vector<runtime::Part>& parts = layout.parts;
    for (const Triangle& triangle : triangles) {
        if (parts.empty() || parts.back().material != material_of(triangle))
            parts.push_back({material_of(triangle), static_cast<Index>(indices.size()), 0});
        for (const Index corner : triangle.corners) indices.push_back(of_corner[corner]);
        parts.back().index_count += 3;
    }
    for (const runtime::Part& part : parts) {
        // Each call takes time for all the mesh's vertices, which a small part does not repay.
        if (part.index_count < layout.point_of.size() / 32) continue;
        Index* own = &indices[part.first_index];
        if (order == VertexOrder::by_joints) {
            meshopt_optimizeVertexCache(own, own, part.index_count, layout.point_of.size());
        } else {
            meshopt_optimizeVertexCacheStrip(own, own, part.index_count, layout.point_of.size());
        }
    }
}

/// The vertices as triangles first use them, and then those that none does.
std::vector<Index> order_of_first_use(const Layout& layout) {
    std::vector<Index> order;
    std::vector<bool> is_listed(layout.point_of.size());
    const auto list = [&](Index vertex) {
        if (!is_listed[vertex]) order.push_back(vertex);
        is_listed[vertex] = true;
    };
    std::ranges::for_each(layout.indices, list);
    for (Index vertex = 0; vertex < is_listed.size(); ++vertex) list(vertex);
    return order;
}

Layout lay_out(const Mesh& mesh, const Rows<Influence>& weights, VertexOrder order) {
    Vertices vertices = split_at_seams(mesh);
    std::vector<Index> point_of;
    std::vector<bool> is_used(mesh.points.size());
    for (const Index corner : vertices.first_corner) {
        point_of.push_back(mesh.faces.items()[corner]);
        is_used[point_of.back()] = true;
    }
    for (Index point = 0; point < mesh.points.size(); ++point) {
        if (!is_used[point]) point_of.push_back(point);
    }
    vertices.first_corner.resize(point_of.size(), no_index);

    Layout unordered{std::move(point_of), std::move(vertices.first_corner)};
    order_triangles(mesh, vertices.of_corner, order, unordered);
    Layout layout{.parts = unordered.parts};
    std::vector<Index> place_of(unordered.point_of.size());
    for (const Index vertex : order == VertexOrder::by_joints
                                  ? order_for_blocks(unordered.point_of, weights)
                                  : order_of_first_use(unordered)) {
        place_of[vertex] = static_cast<Index>(layout.point_of.size());
        layout.point_of.push_back(unordered.point_of[vertex]);
        layout.corner_of.push_back(unordered.corner_of[vertex]);
    }
    for (const Index vertex : unordered.indices) layout.indices.push_back(place_of[vertex]);
    return layout;
}

template <class Item, class Value>
void pack_corners(Builder& builder, const Layout& layout, const std::vector<Value>& values,
                  runtime::Array<Item>& field, const Value& of_loose_points) {
    if (layout.corner_of.empty()) return;
    auto item = builder.allocate(field, layout.corner_of.size()).begin();
    for (const Index corner : layout.corner_of)
        *item++ = std::bit_cast<Item>(corner == no_index ? of_loose_points : values[corner]);
}

void pack_vertices(Builder& builder, const Mesh& mesh, const Layout& layout,
                   runtime::Mesh& packed) {
    auto position = builder.allocate(packed.positions, layout.point_of.size()).begin();
    for (const Index point : layout.point_of) *position++ = narrow(mesh.points[point]);
    if (!mesh.normals.empty())
        pack_corners(builder, layout, mesh.normals, packed.normals, {0, 1, 0});
    if (!mesh.tangents.empty())
        pack_corners(builder, layout, mesh.tangents, packed.tangents, {1, 0, 0, 1});
    auto uvs = builder.allocate(packed.uv_sets, mesh.uv_sets.size()).begin();
    for (const UvSet& set : mesh.uv_sets) {
        builder.store(uvs->name, set.name);
        pack_corners(builder, layout, set.uvs, uvs++->uvs, {0, 0});
    }
    auto colors = builder.allocate(packed.color_sets, mesh.color_sets.size()).begin();
    for (const ColorSet& set : mesh.color_sets) {
        builder.store(colors->name, set.name);
        pack_corners(builder, layout, set.colors, colors++->colors, {1, 1, 1, 1});
    }
}

/// Numbers the points as the vertices first use them.
void renumber_points(std::span<Index> points) {
    std::vector<Index> numbers(points.size(), no_index);
    Index count = 0;
    for (Index& point : points) {
        if (numbers[point] == no_index) numbers[point] = count++;
        point = numbers[point];
    }
}

void pack_palette(Builder& builder, const Mesh& mesh, const Rows<Influence>& weights,
                  runtime::Mesh& packed) {
    std::vector<Joint> joints = mesh.skin ? mesh.skin->joints : std::vector<Joint>();
    const auto is_the_node = [&](const Influence& one) { return one.joint == joints.size(); };
    if (joints.empty() || std::ranges::any_of(weights.items(), is_the_node)) joints.emplace_back();
    if (joints.size() - 1 > std::numeric_limits<std::uint16_t>::max()) {
        throw Error(ErrorCode::mismatch, "a mesh of a .sinew can have 65,536 joints at most",
                    "Split the mesh.", Place::at_item("mesh " + in_quotes(mesh.name)));
    }
    auto entry = builder.allocate(packed.joints, joints.size()).begin();
    for (const Joint& joint : joints)
        *entry++ = {narrow(joint.inverse_bind), joint.node, joint.source_number};
}

void pack_influences(Builder& builder, const Layout& layout, const Rows<Influence>& weights,
                     runtime::Mesh& packed) {
    std::size_t most = 0;
    for (std::size_t point = 0; point < weights.size(); ++point)
        most = std::max(most, weights[point].size());
    const std::size_t count = layout.point_of.size();
    const auto fours = builder.allocate(packed.influences, (most + 3) / 4 * count);
    std::vector<Influence> row;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const std::span<const Influence> own = weights[layout.point_of[vertex]];
        row.assign(own.begin(), own.end());
        std::ranges::sort(row, {}, [](const Influence& influence) {
            return std::pair(-influence.weight, influence.joint);
        });
        for (std::size_t at = 0; at < row.size(); ++at) {
            runtime::Influences& four = fours[at / 4 * count + vertex];
            four.joints[at % 4] = static_cast<std::uint16_t>(row[at].joint);
            four.weights[at % 4] = static_cast<float>(row[at].weight);
        }
    }
}

void pack_shape(Builder& builder, const MorphShape& shape,
                const std::vector<std::vector<Index>>& vertices_of, runtime::MorphShape& packed) {
    std::vector<std::pair<Index, std::size_t>> moved;
    for (std::size_t at = 0; at < shape.points.size(); ++at) {
        for (const Index vertex : vertices_of[shape.points[at]]) moved.emplace_back(vertex, at);
    }
    std::ranges::sort(moved);
    packed.full_weight = static_cast<float>(shape.full_weight);
    const auto vertices = builder.allocate(packed.vertices, moved.size());
    const auto offsets = builder.allocate(packed.offsets, moved.size());
    const auto normal_offsets =
        builder.allocate(packed.normal_offsets, shape.normal_offsets.empty() ? 0 : moved.size());
    for (std::size_t at = 0; at < moved.size(); ++at) {
        const auto [vertex, source] = moved[at];
        vertices[at] = vertex;
        offsets[at] = narrow(shape.offsets[source]);
        if (!normal_offsets.empty())
            normal_offsets[at] = narrow(Vec3(shape.normal_offsets[source]));
    }
}

void pack_morphs(Builder& builder, const Mesh& mesh, const Layout& layout, runtime::Mesh& packed) {
    if (mesh.morphs.empty()) return;
    std::vector<std::vector<Index>> vertices_of(mesh.points.size());
    for (Index vertex = 0; vertex < layout.point_of.size(); ++vertex)
        vertices_of[layout.point_of[vertex]].push_back(vertex);
    auto record = builder.allocate(packed.morphs, mesh.morphs.size()).begin();
    for (const Morph& morph : mesh.morphs) {
        builder.store(record->name, morph.name);
        auto shapes = builder.allocate(record++->shapes, morph.shapes.size()).begin();
        for (const MorphShape& shape : morph.shapes)
            pack_shape(builder, shape, vertices_of, *shapes++);
    }
}

}  // namespace

void pack_mesh(Builder& builder, const Mesh& mesh, VertexOrder order, runtime::Mesh& packed) {
    const Rows<Influence> weights = palette_weights(mesh);
    const Layout layout = lay_out(mesh, weights, order);
    builder.store(packed.name, mesh.name);
    pack_vertices(builder, mesh, layout, packed);
    const std::span<Index> points = builder.allocate(packed.points, layout.point_of.size());
    std::ranges::copy(layout.point_of, points.begin());
    if (order == VertexOrder::by_first_use) renumber_points(points);
    builder.store(packed.indices, layout.indices);
    builder.store(packed.parts, layout.parts);
    pack_palette(builder, mesh, weights, packed);
    pack_influences(builder, layout, weights, packed);
    pack_morphs(builder, mesh, layout, packed);
    if (!mesh.skin) return;

    builder.store(packed.skin_name, mesh.skin->name);
    packed.method = static_cast<runtime::SkinningMethod>(mesh.skin->method);
    if (mesh.skin->method != SkinningMethod::blended) return;
    auto share = builder.allocate(packed.dual_quaternion_share, layout.point_of.size()).begin();
    for (const Index point : layout.point_of)
        *share++ = static_cast<float>(mesh.skin->dual_quaternion_share[point]);
}

}  // namespace sinew::pack
