#include <memory>

#include "command.hpp"

namespace sinew::cli {

Command pose_command() {
    struct Arguments {
        InputArguments input;
        Moment moment;
        std::string output;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{
        "pose", "Write the surface or the joint matrices at one moment",
        "Results are in metres with Y up. With no clip and no time, it is the stored pose.\n\n"
        "Examples:\n"
        "  sinew pose hero.fbx --clip walk --time 0.5 -o step.obj\n"
        "  sinew pose hero.fbx --clip 0 --frame 12 -o joints.json"};
    command.options = {{"-o,--output", "FILE",
                        ".obj for every mesh in world space; .json for each joint's local, world "
                        "and skinning matrix",
                        &arguments->output, true}};
    add_moment_options(command, arguments->moment);
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        const Character character = arguments->input.load(report);
        write_pose(character, pose_at(character, arguments->moment, report),
                   to_path(arguments->output), report);
        return done;
    };
    return command;
}

}  // namespace sinew::cli
