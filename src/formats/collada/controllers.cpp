#include "formats/collada/controllers.hpp"

#include <algorithm>
#include <numeric>

#include "edit/space.hpp"
#include "formats/collada/geometry.hpp"
#include "model/weight_rows.hpp"

namespace sinew::collada {
namespace {

/// The tops of the subtrees that the instance's `<skeleton>` elements name, ascending.
std::vector<Index> skeleton_roots(const Document& document, const Scene& scene, Element instance,
                                  Index holder) {
    std::vector<Index> named;
    for (const Element skeleton : instance.children("skeleton")) {
        const Element node = document.find(skeleton, document.text(skeleton), "node");
        named.push_back(
            scene.nearest(scene.named(NodeKey::id, node.attribute("id").value()), holder));
    }
    std::ranges::sort(named);
    std::vector<Index> roots;
    for (const Index node : named) {
        if (node != no_index && (roots.empty() || node >= scene.nodes()[roots.back()].end))
            roots.push_back(node);
    }
    return roots;
}

/// Sids repeat between characters, and exporters also list ids, names, and joints outside the
/// roots.
Index find_joint(const Scene& scene, std::string_view name, bool is_id,
                 std::span<const Index> roots, Index holder) {
    std::array keys{NodeKey::sid, NodeKey::id, NodeKey::name};
    if (is_id) std::swap(keys[0], keys[1]);
    Index found = no_index;
    for (const NodeKey key : keys) {
        if (found == no_index) found = scene.first_below(scene.named(key, name), roots);
    }
    for (const NodeKey key : keys) {
        if (found == no_index) found = scene.nearest(scene.named(key, name), holder);
    }
    return found;
}

/// `joints` has the skin's joint, or `no_index`, for each that `<vertex_weights>` numbers.
Rows<Influence> read_weights(Document& document, Element table, std::span<const Index> joints,
                             Index bind_shape, std::size_t point_count) {
    const Source& values = document.source(document.source_of(table, "WEIGHT"));
    const std::size_t joint_at = document.whole(input_of(table, "JOINT"), "offset");
    const std::size_t weight_at = document.whole(input_of(table, "WEIGHT"), "offset");
    std::size_t stride = 1;
    for (const Element input : table.children("input"))
        stride = std::max(stride, document.whole(input, "offset") + 1);
    const std::vector<Index> counts = document.indices(table.child("vcount"));
    const std::vector<Index> pairs = document.indices(table.child("v"));
    if (std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) != pairs.size() / stride)
        throw document.fault(table, "has not the weights that it counts");
    document.input.budget().spend(pairs.size(), sizeof(PointWeight), "the skins");

    std::vector<PointWeight> weights;
    std::size_t lost = 0;
    std::size_t at = 0;
    for (Index point = 0; point < std::min(counts.size(), point_count); ++point) {
        for (Index left = counts[point]; left > 0; --left, at += stride) {
            const Index number = pairs[at + joint_at];
            if ((number != no_index && number >= joints.size()) ||
                pairs[at + weight_at] >= values.size())
                throw document.fault(table.child("v"),
                                     "uses a joint or a weight that is not there");
            const Index joint = number == no_index ? bind_shape : joints[number];
            const double weight = values[pairs[at + weight_at]][0];
            if (joint != no_index) weights.push_back({point, {joint, weight}});
            lost += joint == no_index && weight != 0 ? 1 : 0;
        }
    }
    Report& report = document.input.report();
    report.lose("missing-joint", "left out weights for joints that are not in the scene", lost);
    report.lose("skin-size", "a skin is for another count of points than its mesh has",
                counts.size() == point_count ? 0 : 1);
    return gather_weights(weights, point_count);
}

}  // namespace

Deformation trace_instance(const Document& document, Element instance) {
    if (is(instance, "instance_geometry")) return {document.instanced(instance, "geometry")};
    Deformation result;
    Element controller = document.instanced(instance, "controller");
    for (std::uint64_t depth = 0; !controller.empty(); ++depth) {
        if (depth > document.input.options().limits.nesting)
            throw document.fault(controller, "is its own source");
        const Element skin = controller.child("skin");
        const Element deformer = skin.empty() ? controller.child("morph") : skin;
        if (!deformer) throw document.fault(controller, "has no skin and no morph");
        Element& place = skin.empty() ? result.morph : result.skin;
        if (place.empty() && result.morph.empty()) {
            place = deformer;
        } else {
            document.input.report().lose(
                "skipped-deformer", "left out controllers other than one morph under one skin");
        }
        result.geometry =
            document.find(deformer, document.required(deformer, "source"), "geometry");
        controller =
            result.geometry.empty() ? document.follow(deformer, "source", "controller") : Element();
    }
    return result;
}

std::vector<Morph> read_morphs(Document& document, Element morph, std::span<const Vec3> points) {
    const Element targets = morph.child("targets");
    if (!targets) throw document.fault(morph, "has no targets");
    const Source& weights = document.source(document.source_of(targets, "MORPH_WEIGHT"));
    const bool is_relative = std::string_view(morph.attribute("method").value()) == "RELATIVE";
    std::vector<Morph> morphs;
    for (const std::string& id : document.names(document.source_of(targets, "MORPH_TARGET"))) {
        const Element geometry = document.find(morph, id, "geometry");
        std::vector<Vec3> target = read_points(document, geometry);
        if (target.size() != points.size()) {
            document.input.report().lose(
                "morph-target", "left out morph targets that are missing or of another size");
            target.clear();
        }
        MorphShape shape;
        for (Index point = 0; point < target.size(); ++point) {
            const Vec3 offset = is_relative ? target[point] : target[point] - points[point];
            if (offset == Vec3(0)) continue;
            shape.points.push_back(point);
            shape.offsets.push_back(offset);
        }
        std::string name = geometry.empty() ? id : name_of(geometry);
        document.input.budget().spend(1, sizeof(Morph) + sizeof(shape) + name.size(), "the morphs");
        const double weight =
            morphs.size() < weights.values.size() ? weights.values[morphs.size()] : 0;
        morphs.push_back({std::move(name), weight, {std::move(shape)}});
    }
    return morphs;
}

void read_skin(Document& document, const Scene& scene, Element skin, Element instance, Index holder,
               Mesh& mesh) {
    const Element list = skin.child("joints");
    const Element table = skin.child("vertex_weights");
    if (!list || !table) throw document.fault(skin, "lacks its joints or its weights");
    const Element name_source = document.source_of(list, "JOINT");
    const bool has_ids = !name_source.child("IDREF_array").empty();
    const auto is_node = [&](std::string_view name) {
        return find_joint(scene, name, has_ids, {}, no_index) != no_index;
    };
    const std::vector<std::string> names = document.names(name_source, is_node);
    const std::span<const double> binds =
        document.source(document.source_of(list, "INV_BIND_MATRIX")).values;
    if (binds.size() / 16 < names.size())
        throw document.fault(list, "has not one inverse bind matrix for each joint");
    document.input.budget().spend(names.size(), sizeof(Joint), "the skins");

    Skin result{name_of(skin.parent())};
    const std::vector<Index> roots = skeleton_roots(document, scene, instance, holder);
    std::vector<Index> joints;
    std::map<std::string_view, Index> joint_of_name;
    for (Index number = 0; number < names.size(); ++number) {
        const Index node = find_joint(scene, names[number], has_ids, roots, holder);
        joints.push_back(node == no_index ? no_index : static_cast<Index>(result.joints.size()));
        joint_of_name.emplace(names[number], joints.back());
        if (node != no_index)
            result.joints.push_back(
                {node, matrix_of(binds.subspan(16 * std::size_t{number})), number});
    }
    // The weights may number the joints by a list of their own.
    if (const Element own = document.source_of(table, "JOINT"); own != name_source) {
        joints.clear();
        for (const std::string& name : document.names(own, is_node))
            joints.push_back(joint_of_name.contains(name) ? joint_of_name[name] : no_index);
    }
    const auto bind_shape = static_cast<Index>(result.joints.size());
    result.joints.push_back({.source_number = static_cast<Index>(names.size())});
    result.weights = read_weights(document, table, joints, bind_shape, mesh.points.size());

    if (const Element matrix = skin.child("bind_shape_matrix"))
        transform_mesh(mesh, matrix_of(document.numbers(matrix, 16)));
    mesh.skin = std::move(result);
}

}  // namespace sinew::collada
