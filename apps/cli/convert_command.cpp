#include <charconv>
#include <cstdio>
#include <memory>

#include "command.hpp"

namespace sinew::cli {
namespace {

struct MapArguments {
    std::string size = "1024";
    std::string format = "png";
    std::string channel = "luminance";

    [[nodiscard]] MapOptions options() const {
        const std::size_t cross = size.find_first_of("xX");
        return {side(size.substr(0, cross)),
                side(cross == std::string::npos ? size : size.substr(cross + 1)), map_format(),
                map_channel()};
    }

private:
    [[nodiscard]] unsigned side(const std::string& text) const {
        unsigned pixels = 0;
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), pixels);
        if (failure == std::errc{} && end == text.data() + text.size()) return pixels;
        throw Error(ErrorCode::usage, "--map-size cannot be " + size,
                    "Give pixels, such as 1024 or 2048x1024.");
    }

    [[nodiscard]] MapFormat map_format() const {
        if (format == "png") return MapFormat::png;
        if (format == "tiff" || format == "tif") return MapFormat::tiff;
        if (format == "jpeg" || format == "jpg") return MapFormat::jpeg;
        throw Error(ErrorCode::usage, "--map-format cannot be " + format, "Use png, tiff or jpeg.");
    }

    [[nodiscard]] MapChannel map_channel() const {
        if (channel == "luminance") return MapChannel::luminance;
        if (channel == "alpha") return MapChannel::alpha;
        throw Error(ErrorCode::usage, "--map-channel cannot be " + channel,
                    "Use luminance or alpha.");
    }
};

void print(const Conversion& conversion) {
    for (const std::filesystem::path& file : conversion.files_written) {
        const std::u8string name = file.u8string();
        std::printf("wrote %s\n", printable(std::string(name.begin(), name.end())).c_str());
    }
    if (conversion.packing) std::fputs(describe(*conversion.packing).c_str(), stdout);
    if (conversion.verification) std::fputs(describe(*conversion.verification).c_str(), stdout);
}

}  // namespace

Command convert_command() {
    struct Arguments {
        InputArguments input;
        std::string output;
        ConvertOptions options;
        MapArguments maps;
        std::optional<std::string> tolerance;
        bool skips_check = false;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"convert", "Write a character in another format",
                    "An input's format comes from its content, the output's from its extension.\n"
                    "What a format cannot hold is reported on standard error.\n\n"
                    "Examples:\n"
                    "  sinew convert hero.fbx -o hero.glb\n"
                    "  sinew convert hero.fbx --clip walk --clip run -o hero.gltf\n"
                    "  sinew convert hero.fbx --tolerance 1mm -o hero.sinew\n"
                    "  sinew convert hero.blend -o hero.mesh"};
    command.options = {
        {"-o,--output", "FILE",
         "The file to write: .glb, .gltf, .sinew, .obj, .ma, .mesh or .skeleton_anim; or weights "
         "alone as .xml, .json, .jSkin or .weightMap",
         &arguments->output, true},
        {"--clip", "CLIP",
         "Keep this clip, by name or number from 0; repeat for more (default all)",
         &arguments->options.clips},
        {"--max-influences", "N", "Keep at most N joints on a point, and report the weight dropped",
         &arguments->options.max_influences},
        {"--tolerance", "LENGTH",
         "The largest error that needs no explaining (default 1mm), and that compression may add "
         "to a .sinew (default 0.1mm, or less for a small model)",
         &arguments->tolerance},
        {"--strict", "", "Past the tolerance, write nothing and exit with 1",
         &arguments->options.strict},
        {"--no-verify", "", "Do not read the output back to measure its error",
         &arguments->skips_check},
        {"--json", "", "Print the files, their size and the error as JSON", &arguments->json},
        {"--book-chapter", "N", "Layouts for .mesh: 18 or 19 (the default), or 20",
         &arguments->options.write.book_chapter},
        {"--map-size", "N|WxH", "Pixels in each image of a .weightMap (default 1024)",
         &arguments->maps.size},
        {"--map-format", "FORMAT", "Its images: png (the default), tiff or jpeg",
         &arguments->maps.format},
        {"--map-channel", "CHANNEL", "Where its weights go: luminance (the default) or alpha",
         &arguments->maps.channel}};
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        arguments->options.read = arguments->input.read_options();
        arguments->options.write.maps = arguments->maps.options();
        if (arguments->tolerance) {
            arguments->options.tolerance = to_metres(*arguments->tolerance);
            arguments->options.write.tolerance = arguments->options.tolerance;
        }
        arguments->options.verify = !arguments->skips_check;
        const Conversion conversion = convert(arguments->input.paths(), to_path(arguments->output),
                                              report, arguments->options);
        if (arguments->json) {
            std::fputs(describe_json(conversion).c_str(), stdout);
        } else {
            print(conversion);
        }
        if (!conversion.files_written.empty()) return done;
        report.warn("past-tolerance", "nothing was written, since the error is past the tolerance");
        return found_fault;
    };
    return command;
}

}  // namespace sinew::cli
