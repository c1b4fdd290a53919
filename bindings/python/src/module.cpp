#include "classes.hpp"

namespace sinew::python {

nb::str record_repr(nb::handle record) {
    nb::list fields;
    for (const auto [name, member] :
         nb::cast<nb::dict>(record.type().attr("__dict__").attr("copy")())) {
        if (!PyObject_TypeCheck(member.ptr(), &PyProperty_Type)) continue;
        const nb::object value = record.attr(name);
        fields.append(nb::isinstance<nb::bytes>(value)
                          ? nb::str("{}=<{} bytes>").format(name, nb::len(value))
                          : nb::str("{}={!r}").format(name, value));
    }
    return nb::str("{}({})").format(record.type().attr("__name__"),
                                    nb::str(", ").attr("join")(fields));
}

std::map<std::string, PropertyValue> properties_of(const std::vector<Property>& properties) {
    std::map<std::string, PropertyValue> all;
    for (const Property& property : properties) {
        all[property.name] = std::visit(
            []<class Value>(const Value& value) -> PropertyValue {
                if constexpr (std::is_same_v<Value, Property::Json>) {
                    return value.text;
                } else {
                    return value;
                }
            },
            property.value);
    }
    return all;
}

namespace {

void define_character(CharacterClass& character) {
    const auto copy = [](const Editor& self) { return self; };
    character.def(nb::init<>(), "An empty one, to build with `add_node` and `add_mesh`.")
        .def("copy", copy, "An independent character. The data is shared until one is edited.")
        .def("__copy__", copy)
        .def(
            "__deepcopy__", [](const Editor& self, nb::handle /*memo*/) { return self; }, "memo"_a)
        .def_prop_rw(
            "copyright", [](const Editor& self) { return self.get().copyright; },
            [](Editor& self, std::string text) {
                self.replace([](Character& own) -> auto& { return own.copyright; },
                             std::move(text));
            },
            "The credit that the file carries.")
        .def_prop_ro(
            "properties", [](const Editor& self) { return properties_of(self.get().properties); },
            properties_doc)
        .def_prop_ro(
            "format", [](const Editor& self) { return self.get().origin.format; },
            "The name of the format that it was read from.")
        .def_prop_ro(
            "files", [](const Editor& self) { return self.get().origin.files; },
            "Every file that was read, textures too.")
        .def_prop_ro(
            "report", [](const Editor& self) { return self.report.entries(); },
            "What loading and editing skipped or changed.")
        .def(
            "describe_json",
            [](const Editor& self) {
                return self.examine([](const Character& own, const Report& report) {
                    return describe_json(own, report);
                });
            },
            "What `sinew info --json` prints.")
        .def("__str__", [](const Editor& self) { return trimmed(describe(self.get())); })
        .def("__repr__", [](const Editor& self) {
            const Character& own = self.get();
            return nb::str("<Character nodes={} meshes={} clips={}>")
                .format(own.nodes.size(), own.meshes.size(), own.clips.size());
        });
}

}  // namespace
}  // namespace sinew::python

NB_MODULE(_sinew, module) {
    using namespace sinew::python;
    // Scripts end with characters still in their variables.
    nb::set_leak_warnings(false);
    translate_errors();
    module.def(
        "version", [] { return SINEW_VERSION_STRING; }, "Of the library.");
    CharacterClass character(
        module, "Character",
        "Meshes, a skeleton, weights and clips. An edit that fails changes nothing.",
        nb::is_weak_referenceable());
    define_results(module);
    define_character(character);
    define_nodes(module, character);
    define_materials(module, character);
    define_meshes(module, character);
    define_clips(module, character);
    define_poses(module, character);
    define_files(module, character);
    define_tools(module, character);
    define_weight_tools(character);
    define_pictures(module, character);
}
