#include <cstdio>
#include <memory>

#include "command.hpp"

namespace sinew::cli {
namespace {

void print(const Conversion& conversion) {
    print_written(conversion.files_written);
    if (conversion.packing) std::fputs(describe(*conversion.packing).c_str(), stdout);
    if (conversion.verification) std::fputs(describe(*conversion.verification).c_str(), stdout);
}

}  // namespace

Command convert_command() {
    struct Arguments {
        InputArguments input;
        std::string output;
        ConvertOptions options;
        LayoutArguments layout;
        std::string limit_method = "fit";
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
         "alone as .csv, .xml, .json, .jSkin or .weightMap",
         &arguments->output, true},
        {"--clip", "CLIP",
         "Keep this clip, by name or number from 0; repeat for more (default all)",
         &arguments->options.clips},
        {"--max-influences", "N", "Keep at most N joints on a point, fitted to move as they did",
         &arguments->options.max_influences},
        {"--limit-method", "METHOD", "For that: fit (the default), or largest",
         &arguments->limit_method},
        {"--tolerance", "LENGTH",
         "The largest error that needs no explaining (default 1mm), and that compression may add "
         "to a .sinew (default 0.1mm, or less for a small model)",
         &arguments->tolerance},
        {"--strict", "", "Past the tolerance, write nothing and exit with 1",
         &arguments->options.strict},
        {"--no-verify", "", "Do not read the output back to measure its error",
         &arguments->skips_check},
        {"--json", "", "Print the files, their size and the error as JSON", &arguments->json}};
    arguments->layout.add_to(command);
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        arguments->options.read = arguments->input.read_options();
        arguments->options.write = arguments->layout.write_options();
        arguments->options.limit_method =
            to_limit_method("--limit-method", arguments->limit_method);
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
