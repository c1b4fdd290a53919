#include "classes.hpp"

namespace sinew::python {
namespace {

Index parent_of(const SharedEditor& editor, const std::optional<Named<Node>>& parent) {
    return parent ? find(editor, *parent).index : no_index;
}

Reference<Node> add_node(const SharedEditor& self, std::string name,
                         const std::optional<Named<Node>>& parent, const Doubles& translation,
                         const Doubles& rotation, const Doubles& scale, NodeKind kind) {
    const Transform local{item_of<Vec3>(translation.object, "translation"),
                          item_of<Quat>(rotation.object, "rotation"),
                          item_of<Vec3>(scale.object, "scale")};
    return {self, self->append(&Character::nodes,
                               {std::move(name), parent_of(self, parent), local, kind})};
}

}  // namespace

void define_nodes(nb::module_& module, CharacterClass& character) {
    auto node = define_items<Node>(module, character, "Node", "nodes",
                                   "A joint, or any other transform of the scene.");
    node.def_prop_rw(
        "parent",
        [](const Reference<Node>& self) -> std::optional<Reference<Node>> {
            if (self.get().parent == no_index) return {};
            return Reference<Node>(self.editor, self.get().parent);
        },
        [](const Reference<Node>& self, const std::optional<Named<Node>>& parent) {
            self.set(&Node::parent, parent_of(self.editor, parent));
        },
        nb::for_setter("value"_a.none()), "An earlier node, or None.");
    define_field(node, "kind", &Node::kind, "A node of any kind can be a joint of a skin.");
    define_vector(
        node, "translation", [](auto& own) -> auto& { return own.local.translation; },
        "Relative to the parent, in the stored pose.");
    define_vector(
        node, "rotation", [](auto& own) -> auto& { return own.local.rotation; },
        "Likewise: a unit quaternion, (x, y, z, w).");
    define_vector(
        node, "scale", [](auto& own) -> auto& { return own.local.scale; }, "Likewise.");

    character.def("add_node", &add_node, "name"_a, "parent"_a = nb::none(), nb::kw_only(),
                  "translation"_a = nb::make_tuple(0, 0, 0),
                  "rotation"_a = nb::make_tuple(0, 0, 0, 1), "scale"_a = nb::make_tuple(1, 1, 1),
                  "kind"_a = NodeKind::bone, "Appends a node, and returns it.");
}

}  // namespace sinew::python
