#include "meshes.hpp"

namespace sinew::python {
namespace {

using MeshReference = Reference<Mesh>;
using OptionalFloats = std::optional<Floats>;

struct MorphShapeView {
    double full_weight;
    Indices points;
    Doubles offsets;
};

struct MorphView {
    std::string name;
    double weight;
    std::vector<MorphShapeView> shapes;
};

struct InstanceView {
    Reference<Node> node;
    MeshReference mesh;
    bool visible;
};

Rows<Index> faces_of(nb::handle given) {
    Rows<Index> faces;
    if (nb::hasattr(given, "shape")) {
        const Numbers numbers = numbers_of(given, "faces", {any_length, any_length});
        const std::vector<Index> points = items_of<Index>(given, "faces", {any_length, any_length});
        for (std::size_t face = 0; face < numbers.shape(0); ++face)
            faces.push_back(std::span(points).subspan(face * numbers.shape(1), numbers.shape(1)));
    } else {
        for (const nb::handle face : given) faces.push_back(items_of<Index>(face, "a face"));
    }
    return faces;
}

std::vector<std::vector<Index>> face_lists(const MeshReference& self) {
    const Rows<Index>& faces = self.get().faces;
    std::vector<std::vector<Index>> lists;
    for (std::size_t face = 0; face < faces.size(); ++face)
        lists.emplace_back(faces[face].begin(), faces[face].end());
    return lists;
}

Indices triangle_points(const MeshReference& self) {
    const Mesh& mesh = self.get();
    std::vector<Index> points;
    for (const Triangle& triangle : triangulate(mesh)) {
        for (const Index corner : triangle.corners) points.push_back(mesh.faces.items()[corner]);
    }
    return adopt(std::move(points), {{mesh.triangle_count(), 3}});
}

template <class Item>
std::vector<Item> corner_values(const MeshReference& mesh, const Floats& given,
                                const std::string& what) {
    return items_of<Item>(given.object, what + ", one for each corner,",
                          {mesh.get().corner_count()});
}

void set_normals(const MeshReference& self, const OptionalFloats& given) {
    const auto normals =
        given ? corner_values<Vec3f>(self, *given, "normals") : std::vector<Vec3f>();
    require(
        std::ranges::all_of(
            normals, [](const Vec3f& normal) { return std::abs(glm::length(normal) - 1) < 1e-3; }),
        "a normal is not of unit length", "Divide each by its length.");
    set_in_mesh(self, &Mesh::normals, normals);
}

/// UV sets and colour sets, as a dictionary by name.
template <class Set, class Item>
void define_sets(nb::class_<MeshReference>& mesh, const char* name, std::vector<Set> Mesh::*sets,
                 std::vector<Item> Set::*values, const char* doc) {
    using Dictionary = nb::typed<nb::dict, std::string, Floats>;
    mesh.def_prop_rw(
        name,
        [=](const MeshReference& self) {
            const auto owner = self.editor->share();
            Dictionary all;
            for (const Set& set : self.get().*sets)
                all[nb::cast(set.name)] = view(owner, set.*values);
            return all;
        },
        [=](const MeshReference& self, const Dictionary& given) {
            std::vector<Set> all;
            for (const auto [key, array] : nb::cast<nb::dict>(given.attr("copy")())) {
                const std::string own = nb::str(key).c_str();
                const std::vector<Set>& old = self.get().*sets;
                const auto same = std::ranges::find(old, own, &Set::name);
                all.push_back(same == old.end() ? Set{own} : *same);
                all.back().*values = corner_values<Item>(self, {nb::borrow(array)}, own);
            }
            set_in_mesh(self, sets, std::move(all));
        },
        doc);
}

Array<std::int64_t> face_materials_of(const MeshReference& self) {
    const Mesh& mesh = self.get();
    const auto numbers = std::make_shared<std::vector<std::int64_t>>();
    for (std::size_t face = 0; face < mesh.faces.size(); ++face)
        numbers->push_back(
            mesh.material_of(face) == no_index ? -1 : std::int64_t{mesh.material_of(face)});
    return view(numbers, std::as_const(*numbers));
}

std::vector<MorphView> morphs_of(const MeshReference& self) {
    const auto owner = self.editor->share();
    std::vector<MorphView> morphs;
    for (const Morph& morph : self.get().morphs) {
        MorphView& own = morphs.emplace_back(MorphView{morph.name, morph.weight});
        for (const MorphShape& shape : morph.shapes)
            own.shapes.push_back(
                {shape.full_weight, view(owner, shape.points), view(owner, shape.offsets)});
    }
    return morphs;
}

void add_morph(const MeshReference& self, std::string name, const Doubles& given, double weight) {
    const auto offsets = items_of<Vec3>(given.object, "offsets", {self.get().points.size()});
    MorphShape shape;
    for (Index point = 0; point < offsets.size(); ++point) {
        if (offsets[point] == Vec3(0)) continue;
        shape.points.push_back(point);
        shape.offsets.push_back(offsets[point]);
    }
    std::vector<Morph> morphs = self.get().morphs;
    morphs.push_back({std::move(name), weight, {std::move(shape)}});
    set_in_mesh(self, &Mesh::morphs, std::move(morphs));
}

MeshReference add_mesh(const SharedEditor& self, const std::string& name, const Doubles& points,
                       const Indices& faces, const std::optional<Named<Node>>& node) {
    Mesh mesh{name, items_of<Vec3>(points.object, "points"), faces_of(faces.object)};
    const Index given_node = node ? find(self, *node).index : no_index;
    return {self, self->edit([&](Character& character, Report& /*report*/) {
                const auto index = static_cast<Index>(character.meshes.size());
                character.meshes.push_back(std::move(mesh));
                character.instances.push_back(
                    {node ? given_node : static_cast<Index>(character.nodes.size()), index});
                if (!node) character.nodes.push_back({name});
                return index;
            })};
}

void define_views(nb::module_& module, CharacterClass& character) {
    define_record<MorphShapeView>(module, "MorphShape",
                                  "How far some points move at one weight of a morph.")
        .def_ro("full_weight", &MorphShapeView::full_weight)
        .def_ro("points", &MorphShapeView::points)
        .def_ro("offsets", &MorphShapeView::offsets);
    define_record<MorphView>(
        module, "Morph", "A blend shape, with its stored weight. Several shapes are in-betweens.")
        .def_ro("name", &MorphView::name)
        .def_ro("weight", &MorphView::weight)
        .def_ro("shapes", &MorphView::shapes);
    define_record<InstanceView>(module, "Instance", "A mesh placed on a node.")
        .def_ro("node", &InstanceView::node)
        .def_ro("mesh", &InstanceView::mesh)
        .def_ro("visible", &InstanceView::visible);
    character.def_prop_ro(
        "instances",
        [](const SharedEditor& self) {
            std::vector<InstanceView> all;
            for (const auto& [node, mesh, visible] : self->get().instances)
                all.push_back({{self, node}, {self, mesh}, visible});
            return tuple_of(all);
        },
        "Where each mesh is placed.");
}

}  // namespace

void warn_of_outdated_levels(Report& report) {
    report.warn("levels-outdated",
                "left out levels of detail, since the full meshes change: save with `lod`");
}

void drop_outdated_levels(Character& character, Report& report) {
    if (character.levels.empty()) return;
    warn_of_outdated_levels(report);
    keep_level(character, 0);
}

const Instance& first_instance(const Character& character, Index mesh) {
    const auto found = std::ranges::find(character.instances, mesh, &Instance::mesh);
    require(found != character.instances.end(), "the mesh is placed on no node",
            "Use the mesh of one of `instances`.");
    return *found;
}

void define_meshes(nb::module_& module, CharacterClass& character) {
    auto mesh = define_items<Mesh>(module, character, "Mesh", "meshes",
                                   "Polygons over points. Weights and morphs belong to points; "
                                   "normals, UVs and colours belong\n"
                                   "to corners, the uses of a point by a face. To change a "
                                   "read-only array, assign a new one.");
    define_views(module, character);
    mesh.def_prop_rw(
            "points",
            [](const MeshReference& self) { return view(self.editor->share(), self.get().points); },
            [](const MeshReference& self, const Doubles& given) {
                set_in_mesh(self, &Mesh::points,
                            items_of<Vec3>(given.object, "points", {self.get().points.size()}));
            },
            "Points by 3, in the mesh's space. Setting them leaves the normals as they are.")
        .def_prop_ro("faces", &face_lists, "A copy of the points of each face, counter-clockwise.")
        .def_prop_ro(
            "corners",
            [](const MeshReference& self) {
                const std::span points = self.get().faces.items();
                return view(self.editor->share(), points);
            },
            "The point of each corner, face after face.")
        .def_prop_ro("triangles", &triangle_points,
                     "Triangles by 3: the points of the faces, triangulated.")
        .def_prop_rw(
            "normals",
            [](const MeshReference& self) -> OptionalFloats {
                if (self.get().normals.empty()) return {};
                return view(self.editor->share(), self.get().normals);
            },
            &set_normals, nb::for_setter("value"_a.none()), "Corners by 3, or None.")
        .def_prop_rw(
            "face_materials", &face_materials_of,
            [](const MeshReference& self, const Indices& given) {
                set_in_mesh(
                    self, &Mesh::face_materials,
                    items_of<Index>(given.object, "face_materials", {self.get().faces.size()}));
            },
            "The number of each face's material, or -1.")
        .def_prop_ro(
            "morphs", [](const MeshReference& self) { return tuple_of(morphs_of(self)); },
            "Its blend shapes.")
        .def("add_morph", &add_morph, "name"_a, "offsets"_a, nb::kw_only(), "weight"_a = 0.0,
             "Appends a morph, with an offset for every point.");
    define_sets(mesh, "uv_sets", &Mesh::uv_sets, &UvSet::uvs,
                "Corners by 2, by name. Assign the whole dictionary.");
    define_sets(mesh, "color_sets", &Mesh::color_sets, &ColorSet::colors,
                "Corners by 4, by name. Assign the whole dictionary.");
    define_skins(mesh);

    character.def(
        "add_mesh", &add_mesh, "name"_a, "points"_a, "faces"_a, nb::kw_only(),
        "node"_a = nb::none(),
        "Appends a mesh, on a new node unless one is given, and returns it. Each face lists\n"
        "three or more points.");
}

}  // namespace sinew::python
