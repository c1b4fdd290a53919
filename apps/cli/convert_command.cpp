#include <cstdio>
#include <memory>

#include "command.hpp"

namespace sinew::cli {

Command convert_command() {
    struct Arguments {
        InputArguments input;
        std::string output;
        ConvertOptions options;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"convert", "Write a character in another format",
                    "An input's format comes from its content, the output's from its extension.\n"
                    "What a format cannot hold is reported on standard error.\n\n"
                    "Examples:\n"
                    "  sinew convert hero.fbx -o hero.glb\n"
                    "  sinew convert hero.fbx --clip walk --clip run -o hero.gltf\n"
                    "  sinew convert hero.blend -o hero.mesh"};
    command.options = {
        {"-o,--output", "FILE",
         "The file to write: .glb, .gltf, .obj, .ma, .mesh or .skeleton_anim", &arguments->output,
         true},
        {"--clip", "CLIP",
         "Keep this clip, by name or number from 0; repeat for more (default all)",
         &arguments->options.clips},
        {"--max-influences", "N", "Keep at most N joints on a point, and report the weight dropped",
         &arguments->options.max_influences},
        {"--book-chapter", "N", "Layouts for .mesh: 18 or 19 (the default), or 20",
         &arguments->options.write.book_chapter}};
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        arguments->options.read = arguments->input.read_options();
        const Conversion conversion = convert(arguments->input.paths(), to_path(arguments->output),
                                              report, arguments->options);
        for (const std::filesystem::path& file : conversion.files_written) {
            const std::u8string name = file.u8string();
            std::printf("wrote %s\n", printable(std::string(name.begin(), name.end())).c_str());
        }
        return done;
    };
    return command;
}

}  // namespace sinew::cli
