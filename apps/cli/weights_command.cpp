#include "weights_command.hpp"

#include <cstdio>
#include <memory>

namespace sinew::cli {
namespace {

Command export_command() {
    struct Arguments {
        InputArguments input;
        LayoutArguments layout;
        std::string output;
        std::vector<std::string> meshes;
    };
    const auto own = std::make_shared<Arguments>();
    Command command{
        "weights export",
        "Write only the weights, for a spreadsheet or a script",
        "To import them, list the file after the character.\n\n"
        "Examples:\n  sinew weights export hero.fbx -o weights.csv\n"
        "  sinew convert hero.fbx weights.csv -o hero.glb",
        {{"-o,--output", "FILE", "The file to write: .csv, .xml, .json, .jSkin or .weightMap",
          &own->output, true},
         {"--mesh", "NAME", "Write this mesh; repeat for more, or use a wildcard (default all)",
          &own->meshes}}};
    own->layout.add_to(command);
    own->input.add_to(command);
    command.run = [own](Report& report) {
        print_written(export_weights(own->input.load(report), own->meshes, to_path(own->output),
                                     report, own->layout.write_options()));
        return done;
    };
    return command;
}

}  // namespace

Command with_weight_job(Command command, WeightCall call) {
    struct Arguments {
        InputArguments input;
        LayoutArguments layout;
        OutputArguments output;
        WeightScope scope;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    arguments->output.add_to(command);
    command.add(
        "",
        {{"--mesh", "NAME", "Work on this mesh; repeat for more, or use a wildcard (default all)",
          &arguments->scope.meshes},
         {"--joint", "NAME", "Work on this joint's weights; likewise", &arguments->scope.joints},
         {"--lock", "NAME", "Leave this joint's weights as they are; likewise",
          &arguments->scope.locked},
         {"--json", "", "Print the result as JSON", &arguments->json}});
    arguments->layout.add_to(command);
    arguments->input.add_to(command);

    command.run = [arguments, call = std::move(call)](Report& report) {
        const ReadOptions read = arguments->input.read_options();
        const auto tool = [&](Character& character, Report& told) {
            return call({character, arguments->scope, read, told});
        };
        WriteOptions write = arguments->layout.write_options();
        write.in_place = arguments->output.in_place;
        const WeightEdit edit =
            edit_weights(arguments->input.paths(), arguments->output.path(arguments->input), tool,
                         report, read, write);
        std::fputs((arguments->json ? describe_json(edit, report) : describe(edit)).c_str(),
                   stdout);
        if (!arguments->json) print_written(edit.files_written);
        return done;
    };
    return command;
}

std::vector<Command> weights_commands() {
    return {
        {"weights", "Bind, limit, transfer, mirror, smooth and clean up skin weights",
         "Each tool says how far it moved the surface.\n"
         "Run `sinew weights TOOL --help` for its options and examples."},
        bind_command(),
        limit_command(),
        linearize_command(),
        transfer_command(),
        mirror_command(),
        smooth_command(),
        prune_command(),
        normalize_command(),
        remap_command(),
        export_command(),
    };
}

}  // namespace sinew::cli
