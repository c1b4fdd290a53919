#include <memory>

#include "command.hpp"

#ifdef SINEW_HAS_VIEWER
#include "viewer/viewer.hpp"
#endif

namespace sinew::cli {

Command view_command() {
    const auto input = std::make_shared<InputArguments>();
    Command command{
        "view", "Look at a character in a window",
        "Drop other files on the window to open them. It reloads when a file changes.\n\n"
        "Example:\n  sinew view hero.fbx walk.fbx"};
    input->add_to(command);
    command.options.front().required = false;
    command.run = [input](Report& /*report*/) -> ExitStatus {
#ifdef SINEW_HAS_VIEWER
        viewer::run(input->paths(), input->read_options());
        return done;
#else
        throw Error(ErrorCode::usage,
                    "this Sinew was built without SDL2 and Dear ImGui, so it has no viewer",
                    "Use `sinew render`, which needs no window.");
#endif
    };
    return command;
}

}  // namespace sinew::cli
