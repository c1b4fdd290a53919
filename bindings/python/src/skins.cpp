#include "meshes.hpp"

namespace sinew::python {
namespace {

using Skinned = Reference<Mesh>;

const Skin& skin_of(const Skinned& mesh) {
    require(mesh.get().skin.has_value(), "the mesh has no skin",
            "Give it one with `set_skin` or `bind_weights`.");
    return *mesh.get().skin;
}

template <class Value>
void set_in_skin(const Skinned& mesh, Value Skin::*member, Value value) {
    skin_of(mesh);
    set_in_mesh(
        mesh, [member](Mesh& own) -> Value& { return (*own.skin).*member; }, std::move(value));
}

/// Leaves out the zeros. With no `joints`, each column is a joint.
Rows<Influence> rows_of(const Numbers& weights, std::span<const Index> joints = {}) {
    Rows<Influence> rows;
    std::vector<Influence> row;
    for (std::size_t point = 0, at = 0; point < weights.shape(0); ++point) {
        row.clear();
        for (Index column = 0; column < weights.shape(1); ++column, ++at) {
            const double weight = weights.data()[at];
            if (weight < 0)
                throw Error(ErrorCode::usage,
                            "point " + std::to_string(point) + " has a negative weight",
                            "Clip the weights at 0.");
            if (weight != 0) row.push_back({joints.empty() ? column : joints[at], weight});
        }
        rows.push_back(row);
    }
    return rows;
}

Rows<Influence> dense_rows(const Skinned& mesh, const Doubles& given, std::size_t joints) {
    return rows_of(numbers_of(given.object, "weights", {mesh.get().points.size(), joints}));
}

Doubles dense_weights(const Skinned& self) {
    const std::size_t points = self.get().points.size();
    if (!self.get().skin) return adopt(std::vector<double>(), {{points, 0}});
    const Skin& skin = *self.get().skin;
    std::vector<double> table(points * skin.joints.size());
    for (std::size_t point = 0; point < points; ++point) {
        for (const auto& [joint, weight] : skin.weights[point])
            table[point * skin.joints.size() + joint] = weight;
    }
    return adopt(std::move(table), {{points, skin.joints.size()}});
}

std::pair<Indices, Doubles> influences_of(const Skinned& self) {
    const Rows<Influence>& rows = skin_of(self).weights;
    std::size_t width = 0;
    for (std::size_t point = 0; point < rows.size(); ++point)
        width = std::max(width, rows[point].size());
    std::vector<Index> joints(rows.size() * width);
    std::vector<double> weights(joints.size());
    for (std::size_t point = 0; point < rows.size(); ++point) {
        for (std::size_t at = point * width; const Influence& influence : rows[point]) {
            joints[at] = influence.joint;
            weights[at++] = influence.weight;
        }
    }
    const std::pair table(rows.size(), width);
    return {adopt(std::move(joints), table), adopt(std::move(weights), table)};
}

void set_influences(const Skinned& self, const std::pair<Indices, Doubles>& given) {
    const Numbers weights =
        numbers_of(given.second.object, "weights", {self.get().points.size(), any_length});
    const auto joints =
        items_of<Index>(given.first.object, "joints", {weights.shape(0), weights.shape(1)});
    set_in_skin(self, &Skin::weights, rows_of(weights, joints));
}

void set_inverse_binds(std::vector<Joint>& joints, const Doubles& given) {
    const auto matrices = items_of<Mat4>(given.object, "inverse_binds", {joints.size()});
    for (std::size_t at = 0; at < joints.size(); ++at) joints[at].inverse_bind = matrices[at];
}

void set_skin(const Skinned& self, const std::vector<Named<Node>>& joints, const Doubles& weights,
              const std::optional<Doubles>& inverse_binds) {
    Skin skin{.name = self.get().name + "_skin",
              .weights = dense_rows(self, weights, joints.size())};
    for (const Named<Node>& joint : joints)
        skin.joints.push_back({.node = find(self.editor, joint).index,
                               .source_number = static_cast<Index>(skin.joints.size())});
    if (inverse_binds) {
        set_inverse_binds(skin.joints, *inverse_binds);
    } else {
        const Character& character = self.editor->get();
        const std::vector<Mat4> world = world_matrices(character, stored_pose(character));
        const Mat4& mesh_world = world[first_instance(character, self.index).node];
        for (Joint& joint : skin.joints)
            joint.inverse_bind = glm::inverse(world[joint.node]) * mesh_world;
    }
    set_in_mesh(self, &Mesh::skin, std::optional(std::move(skin)));
}

}  // namespace

void define_skins(nb::class_<Reference<Mesh>>& mesh) {
    mesh.def_prop_ro(
            "joints",
            [](const Skinned& self) {
                std::vector<Reference<Node>> nodes;
                if (!self.get().skin) return tuple_of(nodes);
                for (const Joint& joint : self.get().skin->joints)
                    nodes.emplace_back(self.editor, joint.node);
                return tuple_of(nodes);
            },
            "The node for each column of `weights`. A mesh with no skin has none.")
        .def_prop_rw(
            "weights", &dense_weights,
            [](const Skinned& self, const Doubles& given) {
                set_in_skin(self, &Skin::weights,
                            dense_rows(self, given, skin_of(self).joints.size()));
            },
            "A copy, points by joints: change it, and assign it back. Posing divides a row by its "
            "sum.")
        .def_prop_rw("influences", &influences_of, &set_influences,
                     "The same in less memory: the numbers in `joints`, and their weights. Each is "
                     "points by\n"
                     "the most influences on one, padded with zeros.")
        .def_prop_rw(
            "inverse_binds",
            [](const Skinned& self) {
                const std::vector<Joint>& joints = skin_of(self).joints;
                return view(self.editor->share(),
                            joints.empty() ? nullptr : &joints[0].inverse_bind, {joints.size()},
                            sizeof(Joint));
            },
            [](const Skinned& self, const Doubles& given) {
                std::vector<Joint> joints = skin_of(self).joints;
                set_inverse_binds(joints, given);
                set_in_skin(self, &Skin::joints, std::move(joints));
            },
            "Joints by 4 by 4: from the mesh's space to each joint's, as they were bound.")
        .def_prop_rw(
            "method", [](const Skinned& self) { return skin_of(self).method; },
            [](const Skinned& self, SkinningMethod method) {
                set_in_skin(self, &Skin::method, method);
            },
            "Of skinning.")
        .def("set_skin", &set_skin, "joints"_a, "weights"_a, nb::kw_only(),
             "inverse_binds"_a = nb::none(),
             "Replaces any skin. With no `inverse_binds`, the mesh is bound in the stored pose.");
}

}  // namespace sinew::python
