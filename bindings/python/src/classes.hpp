#pragma once

#include "arrays.hpp"
#include "editor.hpp"

/// The parts of the module, and what their classes have in common.
namespace sinew::python {

using CharacterClass = nb::class_<Editor>;

void define_results(nb::module_& module);
void define_nodes(nb::module_& module, CharacterClass& character);
void define_materials(nb::module_& module, CharacterClass& character);
void define_meshes(nb::module_& module, CharacterClass& character);
void define_skins(nb::class_<Reference<Mesh>>& mesh);
void define_clips(nb::module_& module, CharacterClass& character);
void define_poses(nb::module_& module, CharacterClass& character);
void define_files(nb::module_& module, CharacterClass& character);
void define_tools(nb::module_& module, CharacterClass& character);
void define_weight_tools(CharacterClass& character);
void define_pictures(nb::module_& module, CharacterClass& character);

/// A path, or a file's content.
using Input = std::variant<Bytes, MemoryFile, std::filesystem::path>;
/// A character, or a file to load as one.
using Operand = std::variant<SharedEditor, Bytes, MemoryFile, std::filesystem::path>;
SharedEditor editor_of(Operand operand);

/// For a character that takes from `source`, whose losses and files then count as its own.
void add_source(Character& character, Report& report, const Editor& source);

/// Levels of detail would no longer match meshes that change.
void drop_outdated_levels(Character& character, Report& report);
void warn_of_outdated_levels(Report& report);

/// A tuple, since changing a list would seem to change the character.
template <class Item>
using Tuple = nb::typed<nb::tuple, Item, nb::ellipsis>;

template <class Item>
Tuple<Item> tuple_of(const std::vector<Item>& items) {
    return Tuple<Item>(nb::tuple(nb::cast(items, nb::rv_policy::copy)));
}

/// Its type and each of its properties.
nb::str record_repr(nb::handle record);

/// A class of results or settings, which has only fields.
template <class Record>
nb::class_<Record> define_record(nb::module_& module, const char* name, const char* doc) {
    return nb::class_<Record>(module, name, doc).def("__repr__", &record_repr);
}

template <class Item, class Value>
void define_field(nb::class_<Reference<Item>>& type, const char* name, Value Item::*member,
                  const char* doc) {
    type.def_prop_rw(
        name, [member](const Reference<Item>& self) { return self.get().*member; },
        [member](const Reference<Item>& self, Value value) { self.set(member, std::move(value)); },
        doc);
}

/// A vector or a quaternion, which `locate` gives of an item.
template <class Item, class Locate>
void define_vector(nb::class_<Reference<Item>>& type, const char* name, Locate locate,
                   const char* doc) {
    using Value = std::remove_cvref_t<std::invoke_result_t<Locate, Item&>>;
    using Own = Array<typename Value::value_type>;
    type.def_prop_rw(
        name,
        [locate](const Reference<Item>& self) {
            const auto copy = std::make_shared<const Value>(std::invoke(locate, self.get()));
            return view(copy, copy.get(), {});
        },
        [locate, name](const Reference<Item>& self, const Own& given) {
            self.set(locate, item_of<Value>(given.object, name));
        },
        doc);
}

using PropertyValue = std::variant<bool, std::int64_t, double, std::string, std::vector<double>>;
std::map<std::string, PropertyValue> properties_of(const std::vector<Property>& properties);
inline constexpr const char* properties_doc =
    "A copy of the source's custom properties. A nested one is JSON text.";

/// The class of a list's items, with the character's `plural` and `find_` for them.
template <class Item>
nb::class_<Reference<Item>> define_items(nb::module_& module, CharacterClass& character,
                                         const char* name, const char* plural, const char* doc) {
    using Self = Reference<Item>;
    nb::class_<Self> type(module, name, doc);
    define_field(type, "name", &Item::name, "It need not be unique.");
    type.def_prop_ro(
            "index", [](const Self& self) { return self.get(), self.index; },
            "Its place in the character's list.")
        .def_prop_ro(
            "properties", [](const Self& self) { return properties_of(self.get().properties); },
            properties_doc)
        .def(
            "__eq__",
            [](const Self& self, nb::handle other) {
                const auto* same =
                    nb::isinstance<Self>(other) ? nb::cast<const Self*>(other) : nullptr;
                return same != nullptr && self.editor.get() == same->editor.get() &&
                       self.index == same->index;
            },
            "other"_a.none())
        .def("__hash__", [](const Self& self) { return self.index; })
        .def("__repr__", [name](const Self& self) {
            return nb::str("<{} {} {!r}>").format(name, self.index, self.get().name);
        });
    character.def_prop_ro(
        plural,
        [](const SharedEditor& self) {
            std::vector<Self> items;
            for (Index at = 0; at < (self->get().*List<Item>::member).size(); ++at)
                items.emplace_back(self, at);
            return tuple_of(items);
        },
        "In their order.");
    character.def((std::string("find_") + List<Item>::name).c_str(), &find<Item>, "name"_a,
                  "The one with this name or number. It raises if there is none, or several.");
    return type;
}

}  // namespace sinew::python
