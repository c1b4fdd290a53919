#include "classes.hpp"
#include "keywords.hpp"

namespace sinew::python {
namespace {

namespace fs = std::filesystem;
using Inputs = std::variant<Bytes, MemoryFile, fs::path, std::vector<Input>>;

struct ReportedConversion : Conversion {
    std::vector<Report::Entry> report;
};

/// The library takes all of its inputs from the disk, or all from memory.
struct SortedInputs {
    explicit SortedInputs(Inputs inputs) {
        std::visit([&](auto& given) { add(std::move(given)); }, inputs);
        require(paths.empty() || files.empty(), "some inputs are paths and some are bytes",
                "Give all in one way.");
    }

    void add(Bytes bytes) {
        add(MemoryFile{"input" + std::to_string(files.size()), std::move(bytes)});
    }
    void add(MemoryFile file) { files.push_back(std::move(file)); }
    void add(fs::path path) { paths.push_back(std::move(path)); }
    void add(std::vector<Input> inputs) {
        for (Input& input : inputs) std::visit([&](auto& given) { add(std::move(given)); }, input);
    }

    std::vector<fs::path> paths;
    std::vector<MemoryFile> files;
};

SharedEditor load_inputs(Inputs given, const ReadOptions& options) {
    const SortedInputs inputs(std::move(given));
    Report report;
    Character character = run(report, [&] {
        return inputs.files.empty() ? load(inputs.paths, report, options)
                                    : load_bytes(inputs.files, report, options);
    });
    return std::make_shared<Editor>(std::move(character), std::move(report), options);
}

template <class Output>
ReportedConversion save_to(const Editor& self, const Output& output, ConvertOptions options) {
    options.tolerance = options.write.tolerance.value_or(options.tolerance);
    require_tolerance(options.tolerance);
    options.read = self.read_options;
    return self.examine([&](const Character& character, Report& report) -> ReportedConversion {
        if constexpr (std::is_same_v<Output, fs::path>) {
            return {save(character, output, report, options), report.entries()};
        } else {
            return {save_bytes(character, output, report, options), report.entries()};
        }
    });
}

void define_settings(nb::module_& module) {
    auto limits = define_record<Limits>(module, "Limits", "Bounds on what a file may ask for.");
    limits.def(nb::init<>());
    for (const auto& [name, member] : {std::pair("file_bytes", &Limits::file_bytes),
                                       {"expansion_bytes", &Limits::expansion_bytes},
                                       {"expansion_ratio", &Limits::expansion_ratio},
                                       {"nesting", &Limits::nesting},
                                       {"image_pixels", &Limits::image_pixels},
                                       {"nodes", &Limits::nodes},
                                       {"node_depth", &Limits::node_depth},
                                       {"points", &Limits::points},
                                       {"clips", &Limits::clips},
                                       {"clip_seconds", &Limits::clip_seconds}})
        limits.def_rw(name, member);
    nb::class_<LodTarget>(
        module, "LodTarget",
        "A level of detail: a share of the triangles, or else a distance in metres.")
        .def(nb::init<double, std::optional<double>, std::optional<unsigned>>(), "share"_a = 1.0,
             nb::kw_only(), "tolerance"_a = nb::none(), "max_influences"_a = nb::none());
    nb::class_<TextureAssignment>(module, "TextureAssignment",
                                  "An image for the materials that a pattern names, or for all.")
        .def(nb::init<TextureRole, fs::path, std::string>(), "role"_a, "file"_a, "material"_a = "");
}

void define_conversion(nb::module_& module) {
    using Self = ReportedConversion;
    const auto verdict = [](const Self& self) { return trimmed(describe_verdict(self)); };
    nb::class_<Self>(
        module, "Conversion",
        "What saving came to. Its text is the verdict, and it is true if that is `verified`.")
        .def_ro(
            "verified", &Self::verified,
            "Every point is within the tolerance at all times, and nothing that moves it was lost.")
        .def_ro("reasons", &Self::reasons, "Why it is not.")
        .def_prop_ro(
            "diff",
            [](const Self& self) {
                return self.verification ? std::optional(self.verification->diff) : std::nullopt;
            },
            "From the character to the output, if that was measured.")
        .def_ro("files_written", &Self::files_written)
        .def_ro("outputs", &Self::outputs,
                "From `save_bytes`: the main file, and then those that go beside it.")
        .def_ro("levels", &Self::levels)
        .def_ro("report", &Self::report, "From loading, editing and saving.")
        .def(
            "describe_json", [](const Self& self) { return describe_json(self); },
            "What `sinew convert --json` prints.")
        .def("__bool__", [](const Self& self) { return self.verified; })
        .def("__str__", verdict)
        .def("__repr__", verdict);
}

auto save_keywords() {
    using Options = ConvertOptions;
    const auto write = &Options::write;
    const auto space = &WriteOptions::space;
    const auto textures = &Options::textures;
    return std::tuple(
        selection<Clip>("clips", &Options::clips),
        Keyword("tolerance", write, &WriteOptions::tolerance), Keyword("verify", &Options::verify),
        Keyword("strict", &Options::strict), Keyword("up", write, space, &SpaceRequest::up),
        Keyword("forward", write, space, &SpaceRequest::forward),
        Keyword("handedness", write, space, &SpaceRequest::handedness),
        Keyword("metres_per_unit", write, space, &SpaceRequest::metres_per_unit),
        Keyword("flip_v", write, space, &SpaceRequest::flip_v),
        Keyword("compress", write, &WriteOptions::compress),
        Keyword("max_influences", &Options::max_influences),
        Keyword("max_joints", &Options::max_joints), Keyword("join_meshes", &Options::join_meshes),
        Keyword("lod", &Options::lod), Keyword("lod_files", &Options::lod_files),
        Keyword("textures", textures, &TextureOptions::assignments),
        Keyword("max_texture_size", textures, &TextureOptions::max_size),
        Keyword("texture_format", textures, &TextureOptions::format),
        Keyword("tangents", textures, &TextureOptions::tangents),
        Keyword("external_textures", write, &WriteOptions::external_textures),
        Keyword("book_chapter", write, &WriteOptions::book_chapter));
}

}  // namespace

SharedEditor editor_of(Operand operand) {
    return std::visit(
        []<class Given>(Given& given) -> SharedEditor {
            if constexpr (std::is_same_v<Given, SharedEditor>) {
                return given;
            } else {
                return load_inputs(std::move(given), {});
            }
        },
        operand);
}

void add_source(Character& character, Report& report, const Editor& source) {
    std::ranges::copy(source.get().origin.files, std::back_inserter(character.origin.files));
    for (const Report::Entry& entry : source.report.entries()) {
        if (!entry.is_loss) continue;
        const std::string file = report.set_file(entry.file);
        report.lose(entry.id, entry.message, entry.count);
        report.set_file(file);
    }
}

void define_files(nb::module_& module, CharacterClass& character) {
    define_settings(module);
    define_conversion(module);
    using Read = ReadOptions;
    WithKeywords<Read, Inputs>::define(
        module, "load", &load_inputs, std::tuple("inputs"_a),
        std::tuple(
            Keyword("search_paths", &Read::search_paths), Keyword("resolver", &Read::resolver),
            Keyword("input_up", &Read::input_up), Keyword("input_scale", &Read::input_scale),
            Keyword("code_page", &Read::code_page), Keyword("bvh_root", &Read::bvh_root),
            Keyword("whole_take", &Read::whole_take), Keyword("blender", &Read::blender),
            Keyword("blender_seconds", &Read::blender_seconds), Keyword("limits", &Read::limits)),
        "Reads a character of any format, from a path or from bytes. In a list, later inputs add\n"
        "clips, meshes or weights. For bytes, `resolver` gives a linked file by its untrusted "
        "name.");
    WithKeywords<ConvertOptions, const Editor&, const fs::path&>::define(
        character, "save", &save_to<fs::path>, std::tuple("output"_a),
        std::tuple_cat(save_keywords(), std::tuple(Keyword("in_place", &ConvertOptions::write,
                                                           &WriteOptions::in_place))),
        "Writes the format that the extension names, reads it back, and returns the verdict.\n"
        "`tolerance` is in metres, and 1 mm by default. With `strict`, only what is verified is\n"
        "written. Only `in_place` may replace a file that the character was read from.");
    WithKeywords<ConvertOptions, const Editor&, const std::string&>::define(
        character, "save_bytes", &save_to<std::string>, std::tuple("name"_a), save_keywords(),
        "As `save`, to the `outputs` of the result.");
}

}  // namespace sinew::python
