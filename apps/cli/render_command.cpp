#include <charconv>
#include <memory>

#include "command.hpp"
#include "sinew/pipeline/pictures.hpp"

namespace sinew::cli {
namespace {

bool parse_side(std::string_view text, int& side) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, side);
    return result.ec == std::errc() && result.ptr == end;
}

void parse_size(std::string_view text, PictureOptions& options) {
    const std::size_t cross = text.find_first_of("xX");
    const std::string_view height = cross == std::string_view::npos ? text : text.substr(cross + 1);
    if (parse_side(text.substr(0, cross), options.width) && parse_side(height, options.height)) {
        return;
    }
    throw Error(ErrorCode::usage, "\"" + std::string(text) + "\" is not a size",
                "Give --size in pixels, such as 640x480, or 512 for a square.");
}

}  // namespace

Command render_command() {
    struct Arguments {
        InputArguments input;
        PictureOptions options;
        std::optional<std::string> size;
        std::string output;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"render", "Draw one moment as a PNG, or a clip as a GIF",
                    "It needs no display or GPU. With no clip and no time, a PNG shows the stored\n"
                    "pose. With no clip, a GIF shows the first that moves, or else a turntable.\n"
                    "A file with no mesh is drawn as bones.\n\n"
                    "Examples:\n"
                    "  sinew render hero.fbx -o hero.gif\n"
                    "  sinew render hero.fbx --clip walk --size 640x480 -o walk.gif\n"
                    "  sinew render hero.fbx --clip walk --time 0.5 -o step.png"};
    command.options = {
        {"-o,--output", "FILE", ".png for one moment; .gif for a whole clip, at its true speed",
         &arguments->output, true},
        {"--size", "WxH|N", "The picture's size in pixels (default: 512)", &arguments->size}};
    add_moment_options(command, arguments->options.moment);
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        if (arguments->size) parse_size(*arguments->size, arguments->options);
        write_picture(arguments->input.load(report), to_path(arguments->output), report,
                      arguments->options);
        return done;
    };
    return command;
}

}  // namespace sinew::cli
