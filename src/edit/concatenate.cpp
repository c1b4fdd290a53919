#include "edit/concatenate.hpp"

#include <algorithm>

#include "edit/join_groups.hpp"
#include "geometry/normals.hpp"
#include "model/math.hpp"

namespace sinew {
namespace {

template <class Value>
void append_values(std::vector<Value>& all, const std::vector<Value>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

/// Sets go by their number, as textures name them.
template <class Set, class Value>
void append_corner_sets(std::vector<Set>& all, const std::vector<Set>& more,
                        std::vector<Value> Set::*values, std::size_t start, std::size_t end,
                        const Value& neutral) {
    for (std::size_t set = 0; set < more.size(); ++set) {
        if (set == all.size()) (all.emplace_back(more[set]).*values).assign(start, neutral);
        append_values(all[set].*values, more[set].*values);
    }
    for (Set& set : all) (set.*values).resize(end, neutral);
}

/// For corners that no normal map shades.
void fill_tangents(Mesh& mesh) {
    for (std::size_t corner = mesh.tangents.size(); corner < mesh.corner_count(); ++corner) {
        const Vec3f normal = mesh.normals.empty() ? Vec3f(0, 0, 1) : mesh.normals[corner];
        const Vec3f across = std::abs(normal.y) < 0.9F ? Vec3f(0, 1, 0) : Vec3f(1, 0, 0);
        mesh.tangents.emplace_back(unit_or(glm::cross(across, normal), Vec3f(1, 0, 0)), 1);
    }
}

void append_faces(Mesh& all, const Mesh& part, Index first_point) {
    std::vector<Index> points;
    for (std::size_t face = 0; face < part.faces.size(); ++face) {
        points.clear();
        for (const Index point : part.faces[face]) points.push_back(first_point + point);
        all.faces.push_back(points);
        all.face_materials.push_back(part.material_of(face));
    }
}

void append_shape(MorphShape& all, const MorphShape& more, Index first_point) {
    if (!more.normal_offsets.empty()) all.normal_offsets.resize(all.points.size(), Vec3f(0));
    for (const Index point : more.points) all.points.push_back(first_point + point);
    append_values(all.offsets, more.offsets);
    append_values(all.normal_offsets, more.normal_offsets);
    if (!all.normal_offsets.empty()) all.normal_offsets.resize(all.points.size(), Vec3f(0));
}

/// Returns where each of the part's morphs is.
std::vector<Index> append_morphs(Mesh& all, const Mesh& part, Index first_point,
                                 std::map<MorphId, Index>& known) {
    std::vector<Index> places;
    for (const MorphId& id : morph_ids(part)) {
        const Morph& morph = part.morphs[places.size()];
        const auto [entry, is_new] = known.try_emplace(id, static_cast<Index>(all.morphs.size()));
        if (is_new) all.morphs.push_back({morph.name, morph.weight});
        std::vector<MorphShape>& shapes = all.morphs[entry->second].shapes;
        for (std::size_t shape = 0; shape < morph.shapes.size(); ++shape) {
            if (is_new) shapes.push_back({morph.shapes[shape].full_weight});
            append_shape(shapes[shape], morph.shapes[shape], first_point);
        }
        places.push_back(entry->second);
    }
    return places;
}

}  // namespace

Mesh concatenate_meshes(std::span<const Mesh> parts, Rows<Index>& morphs) {
    const auto any_has = [&](auto values) {
        return std::ranges::any_of(parts, [&](const Mesh& one) { return !(one.*values).empty(); });
    };
    const bool has_normals = any_has(&Mesh::normals);
    const bool has_tangents = any_has(&Mesh::tangents);
    Mesh all{.name = parts[0].name};
    std::map<MorphId, Index> known;
    for (const Mesh& part : parts) {
        const auto first_point = static_cast<Index>(all.points.size());
        const std::size_t start = all.corner_count();
        append_values(all.points, part.points);
        append_faces(all, part, first_point);
        if (has_normals)
            append_values(all.normals, part.normals.empty() ? flat_normals(part) : part.normals);
        append_values(all.tangents, part.tangents);
        if (has_tangents) fill_tangents(all);
        const std::size_t end = all.corner_count();
        append_corner_sets(all.uv_sets, part.uv_sets, &UvSet::uvs, start, end, Vec2f(0));
        append_corner_sets(all.color_sets, part.color_sets, &ColorSet::colors, start, end,
                           Vec4f(1));
        morphs.push_back(append_morphs(all, part, first_point, known));
        for (const Property& property : part.properties) {
            if (std::ranges::count(all.properties, property.name, &Property::name) == 0)
                all.properties.push_back(property);
        }
    }
    if (!any_has(&Mesh::face_materials)) all.face_materials.clear();
    return all;
}

}  // namespace sinew
