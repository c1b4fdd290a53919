#include <cstdio>
#include <memory>

#include "command.hpp"

namespace sinew::cli {

Command info_command() {
    struct Arguments {
        InputArguments input;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"info", "Show a character's nodes, meshes, skins, materials and clips",
                    "Examples:\n"
                    "  sinew info hero.fbx\n"
                    "  sinew info hero.glb --json"};
    command.options = {{"--json", "", "Print JSON, with each joint's weights", &arguments->json}};
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        const Character character = arguments->input.load(report);
        const std::string text =
            arguments->json ? describe_json(character, report) : describe(character);
        std::fputs(text.c_str(), stdout);
        return done;
    };
    return command;
}

}  // namespace sinew::cli
