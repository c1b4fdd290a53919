#include "classes.hpp"
#include "keywords.hpp"
#include "moments.hpp"

namespace sinew::python {
namespace {

/// A PNG or a GIF.
struct Picture {
    Bytes bytes;
    bool is_gif;
};

struct RenderOptions : PictureOptions {
    bool gif = false;
};

Picture picture_of(const Editor& self, const RenderOptions& options) {
    return {self.examine([&](const Character& character, Report& report) {
                return picture_bytes(character, options.gif ? "picture.gif" : "picture.png", report,
                                     options);
            }),
            options.gif};
}

std::optional<Bytes> png_of(const Picture& picture) {
    return picture.is_gif ? std::nullopt : std::optional(picture.bytes);
}

/// Notebooks show a GIF only as part of a page.
std::optional<nb::str> html_of(const Picture& picture) {
    if (!picture.is_gif) return {};
    return nb::str("<img alt=\"A clip\" src=\"data:image/gif;base64,{}\">")
        .format(nb::module_::import_("base64").attr("b64encode")(picture.bytes).attr("decode")());
}

}  // namespace

void define_pictures(nb::module_& module, CharacterClass& character) {
    define_record<Picture>(module, "Picture", "The bytes of a PNG or a GIF. A notebook shows it.")
        .def_ro("bytes", &Picture::bytes)
        .def("_repr_png_", &png_of)
        .def("_repr_html_", &html_of);

    using Options = PictureOptions;
    const std::tuple keywords(
        Keyword("seconds", &Options::moment, &Moment::seconds),
        Keyword("frame", &Options::moment, &Moment::frame),
        Keyword("bind_pose", &Options::bind_pose), Keyword("show", &Options::show),
        Keyword("joint", &Options::joint), Keyword("width", &Options::width),
        Keyword("height", &Options::height), Keyword("yaw", &Options::camera, &ViewAngles::yaw),
        Keyword("pitch", &Options::camera, &ViewAngles::pitch), Keyword("grid", &Options::grid),
        Keyword("transparent", &Options::transparent), Keyword("sheet", &Options::sheet));
    WithKeywords<RenderOptions, const SharedEditor&, const OptionalClip&>::define(
        character, "render",
        [](const SharedEditor& self, const OptionalClip& clip, RenderOptions options) {
            options.moment.clip = clip_text(self, clip);
            return picture_of(*self, options);
        },
        std::tuple("clip"_a = nb::none()),
        std::tuple_cat(keywords, std::tuple(Keyword("gif", &RenderOptions::gif))),
        "A PNG of one moment or, with `gif`, a whole clip. `joint` gives a heat map of its "
        "weights,\n"
        "and `sheet` that many moments.");
    WithKeywords<Options, const SharedEditor&, const std::filesystem::path&, const OptionalClip&>::
        define(
            character, "write_picture",
            [](const SharedEditor& self, const std::filesystem::path& output,
               const OptionalClip& clip, Options options) {
                options.moment.clip = clip_text(self, clip);
                self->examine([&](const Character& own, Report& report) {
                    write_picture(own, output, report, options);
                });
            },
            std::tuple("output"_a, "clip"_a = nb::none()), keywords,
            "As `render`, to a `.png` or `.gif` file.");
    character.def("_repr_png_", [](const Editor& self) {
        return self.get().nodes.empty() ? std::nullopt : png_of(picture_of(self, {}));
    });
}

}  // namespace sinew::python
