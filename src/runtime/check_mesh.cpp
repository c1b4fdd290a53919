#include <cmath>

#include "runtime/checker.hpp"

namespace sinew::runtime {
namespace {

template <class Item>
bool check_count(Checker& checker, const Array<Item>& array, std::size_t count) {
    return checker.holds(array) && checker.require(array.size() == count, array);
}

template <class Item>
bool check_count_or_none(Checker& checker, const Array<Item>& array, std::size_t count) {
    return check_count(checker, array, array.empty() ? 0 : count);
}

template <class Number>
bool check_below(Checker& checker, const Array<Number>& array, std::size_t bound) {
    return check_each(checker, array, [&](const Number& number) {
        return checker.require(number < bound, number);
    });
}

template <class Item, class Key = std::identity>
bool check_ascending(Checker& checker, const Array<Item>& array, Key key = {}) {
    const auto is_wrong = [](auto earlier, auto later) { return !(earlier < later); };
    return checker.require(std::ranges::adjacent_find(array, is_wrong, key) == array.end(), array);
}

bool check_vertices(Checker& checker, const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    const auto check_uvs = [&](const UvSet& set) {
        return checker.holds(set.name) && check_count(checker, set.uvs, count);
    };
    const auto check_colors = [&](const ColorSet& set) {
        return checker.holds(set.name) && check_count(checker, set.colors, count);
    };
    return checker.holds(mesh.positions) && check_count_or_none(checker, mesh.normals, count) &&
           check_count_or_none(checker, mesh.tangents, count) &&
           check_each(checker, mesh.uv_sets, check_uvs) &&
           check_each(checker, mesh.color_sets, check_colors) &&
           checker.require(mesh.points.size() == count, mesh.points) &&
           check_below(checker, mesh.points, count);
}

bool check_triangles(Checker& checker, const Mesh& mesh) {
    std::uint64_t covered = 0;
    const auto follows_on = [&](const Part& part) {
        const bool is_sound = part.first_index == covered && part.index_count % 3 == 0;
        covered += part.index_count;
        return checker.require(is_sound, part);
    };
    return check_below(checker, mesh.indices, mesh.positions.size()) &&
           check_each(checker, mesh.parts, follows_on) &&
           checker.require(covered == mesh.indices.size(), mesh.parts);
}

bool check_skin(Checker& checker, const Asset& asset, const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    const auto check_joint = [&](const Joint& joint) {
        const bool is_last = &joint + 1 == mesh.joints.end();
        return checker.require(
            joint.node < asset.parents.size() || (joint.node == no_index && is_last), joint.node);
    };
    const auto check_influences = [&](const Influences& four) {
        return checker.require(std::ranges::max(four.joints) < mesh.joints.size(), four);
    };
    const std::size_t influences = mesh.influences.size();
    return checker.holds(mesh.skin_name) &&
           checker.require(mesh.method <= SkinningMethod::blended, mesh.method) &&
           checker.require(!mesh.joints.empty(), mesh.joints) &&
           check_each(checker, mesh.joints, check_joint) &&
           checker.require(count == 0 ? influences == 0 : influences > 0 && influences % count == 0,
                           mesh.influences) &&
           check_each(checker, mesh.influences, check_influences) &&
           check_count(checker, mesh.dual_quaternion_share,
                       mesh.method == SkinningMethod::blended ? count : 0);
}

bool check_blocks(Checker& checker, const Mesh& mesh) {
    const auto& ends = mesh.block_ends;
    const std::size_t blocks = (mesh.positions.size() + block_size - 1) / block_size;
    return check_count_or_none(checker, ends, blocks) && check_ascending(checker, ends) &&
           checker.require(ends.empty() || ends[0] > 0, ends) &&
           check_count(checker, mesh.block_weights, ends.empty() ? 0 : ends[ends.size() - 1]) &&
           checker.require(mesh.block_joints.size() == mesh.block_weights.size(),
                           mesh.block_joints) &&
           check_below(checker, mesh.block_joints, mesh.joints.size());
}

bool check_morphs(Checker& checker, const Mesh& mesh) {
    const auto check_shape = [&](const MorphShape& shape) {
        return checker.require(std::isnormal(shape.full_weight), shape) &&
               check_below(checker, shape.vertices, mesh.positions.size()) &&
               check_ascending(checker, shape.vertices) &&
               check_count(checker, shape.offsets, shape.vertices.size()) &&
               check_count_or_none(checker, shape.normal_offsets, shape.vertices.size());
    };
    return check_each(checker, mesh.morphs, [&](const Morph& morph) {
        return checker.holds(morph.name) && checker.require(!morph.shapes.empty(), morph.shapes) &&
               check_each(checker, morph.shapes, check_shape) &&
               check_ascending(checker, morph.shapes, &MorphShape::full_weight);
    });
}

}  // namespace

bool check_mesh(Checker& checker, const Asset& asset, const Mesh& mesh) {
    const auto has_its_material = [&](const Part& part) {
        return checker.require(part.material == no_index || part.material < asset.materials.size(),
                               part.material);
    };
    return checker.holds(mesh.name) && check_vertices(checker, mesh) &&
           check_triangles(checker, mesh) && check_skin(checker, asset, mesh) &&
           check_blocks(checker, mesh) && check_morphs(checker, mesh) &&
           std::ranges::all_of(mesh.parts, has_its_material);
}

}  // namespace sinew::runtime
