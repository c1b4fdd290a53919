#include <cstdio>
#include <memory>

#include "command.hpp"
#include "sinew/pipeline/pictures.hpp"

namespace sinew::cli {

Command diff_command() {
    struct Arguments {
        InputArguments input;
        std::string tolerance = "1mm";
        std::string output;
        DiffOptions options;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{
        "diff", "Say in millimetres whether two files move the same",
        "Poses both over every clip and compares their surfaces, in any two formats.\n"
        "Faces, morphs, visibility, sockets, UVs, colours and materials are compared too.\n"
        "Exits with 0 if they are the same within the tolerance, and 1 if not.\n\n"
        "Examples:\n"
        "  sinew diff hero.fbx hero.glb\n"
        "  sinew diff hero.fbx hero.mesh --tolerance 5mm --json"};
    command.options = {
        {"--tolerance", "LENGTH", "In mm, cm, m or in (default 1mm)", &arguments->tolerance},
        {"--mesh", "NAME", "Compare only this mesh; repeat for more, or use a wildcard",
         &arguments->options.meshes},
        {"--clip", "CLIP", "Compare only this clip, by name or number from 0; likewise",
         &arguments->options.clips},
        {"--surface", "", "Measure from points to faces, for meshes whose points do not correspond",
         &arguments->options.surface},
        {"-o,--output", "FILE", "Also draw the worst pose as a .png, or write an .html report",
         &arguments->output},
        {"--json", "", "Print JSON", &arguments->json}};
    arguments->input.add_to(command, "The two files");
    command.run = [arguments](Report& report) {
        DiffOptions options = arguments->options;
        options.report = &report;
        options.tolerance = to_metres(arguments->tolerance);
        const std::vector<std::filesystem::path> paths = arguments->input.paths();
        if (paths.size() != 2)
            throw Error(ErrorCode::usage, "diff compares two files", "Run `sinew diff A B`.");
        const ReadOptions read = arguments->input.read_options();
        const Character first = read_character(paths[0], report, read);
        const Character second = read_character(paths[1], report, read);
        const Diff found =
            arguments->output.empty()
                ? diff(first, second, options)
                : write_diff(first, second, to_path(arguments->output), report, options);
        std::fputs((arguments->json ? describe_json(found) : describe(found)).c_str(), stdout);
        return found.is_same() ? done : found_fault;
    };
    return command;
}

}  // namespace sinew::cli
