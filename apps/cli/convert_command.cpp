#include <cstdio>
#include <memory>
#include <utility>

#include "convert_arguments.hpp"

namespace sinew::cli {
namespace {

struct ConversionArguments {
    InputArguments input;
    OutputArguments output;
    ConvertArguments convert;
    std::string depfile;
    std::string map;
    std::string write_map;
    bool copies_keys = false;
    bool json = false;
    std::vector<std::string> sources;
    std::vector<std::string> parts;
    std::vector<std::string> props;

    void add_shared_options_to(Command& command) {
        command.add(
            "", {{"--depfile", "FILE", "List every file read, for Make, Ninja or CMake", &depfile},
                 {"--json", "", "Print the files, their size and the verification result as JSON",
                  &json}});
        command.add("Meshes",
                    {{"--part", "FILE",
                      "Add this file's meshes, whatever clips it has; repeat for more", &parts},
                     {"--attach", "FILE=JOINT",
                      "Hang a prop on a joint or a humanoid role; repeat for more", &props}});
        command.add(
            "Retargeting",
            {{"--map", "FILE", "Joints for humanoid roles, or pairs of chains for an animal", &map},
             {"--write-map", "FILE", "Save the roles that were used, for editing", &write_map}});
    }

    [[nodiscard]] ConvertOptions options() const {
        ConvertOptions all = convert.options(input.read_options());
        all.depfile = to_path(depfile);
        all.write.in_place = output.in_place;
        all.retarget = {copies_keys ? Retarget::never : Retarget::automatic,
                        {},
                        to_path(map),
                        to_path(write_map),
                        to_paths(sources)};
        all.parts = to_paths(parts);
        for (const std::string& prop : props) {
            const auto [file, joint] = split_pair("--attach", prop, "sword.glb=hand.R");
            all.attachments.push_back({to_path(file), joint});
        }
        return all;
    }
};

void print(const Conversion& conversion, bool with_verdict) {
    for (const RetargetedClip& clip : conversion.retargeted)
        std::fputs(describe(clip).c_str(), stdout);
    for (const LodResult& level : conversion.levels) std::fputs(describe(level).c_str(), stdout);
    print_written(conversion.files_written);
    if (conversion.packing) std::fputs(describe(*conversion.packing).c_str(), stdout);
    if (with_verdict) std::fputs(describe_verdict(conversion).c_str(), stdout);
}

ExitStatus run_conversion(const ConversionArguments& arguments, const ConvertOptions& options,
                          Report& report) {
    std::vector<std::filesystem::path> inputs = arguments.input.paths();
    inputs.insert(inputs.end(), options.retarget.sources.begin(), options.retarget.sources.end());
    // A recipe may name its own outputs.
    const bool has_output = !arguments.output.file.empty() || arguments.output.in_place;
    const Conversion conversion =
        convert(inputs, has_output ? arguments.output.path(arguments.input) : "", report, options);
    if (arguments.json) {
        std::fputs(describe_json(conversion).c_str(), stdout);
    } else {
        print(conversion, options.verify);
    }
    if (!conversion.files_written.empty()) return done;
    report.warn("past-tolerance", "nothing was written, since --strict was given");
    return found_fault;
}

}  // namespace

Command convert_command() {
    const auto arguments = std::make_shared<ConversionArguments>();
    Command command{"convert", "Import a character and export it in another format",
                    "An input's format comes from its content, the output's from its extension.\n"
                    "What a format cannot hold is reported on standard error.\n\n"
                    "Examples:\n"
                    "  sinew convert hero.fbx -o hero.glb\n"
                    "  sinew convert hero.fbx walk.fbx run.bvh --root-motion strip -o hero.glb\n"
                    "  sinew convert hero.fbx --up z --units cm --tolerance 1mm -o hero.sinew\n"
                    "  sinew convert hero.blend -o hero.mesh"};
    arguments->output.add_to(
        command,
        "The file to write: .glb, .gltf, .fbx, .usdz, .usda, .vrm, .vrma, .sinew, .obj, .ma, .bvh, "
        ".mesh or .skeleton_anim; a .mb with new weights; or "
        "only the weights as .csv, .xml, .json, .jSkin or .weightMap");
    arguments->add_shared_options_to(command);
    command.add("Retargeting", {{"--no-retarget", "",
                                 "Copy the keys of added clips, even those for another humanoid",
                                 &arguments->copies_keys}});
    arguments->convert.add_to(command);
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        return run_conversion(*arguments, arguments->options(), report);
    };
    return command;
}

Command retarget_command() {
    const auto arguments = std::make_shared<ConversionArguments>();
    Command command{
        "retarget", "Put the clips of other humanoids on a character",
        "The joints are found in both skeletons, whatever their names, axes and units.\n"
        "--clip chooses among each source's clips. They follow the character's own.\n\n"
        "Examples:\n"
        "  sinew retarget hero.fbx --from walk.bvh --from run.fbx -o hero.glb"};
    command.options.push_back(
        {"--from", "FILE", "A file with clips; repeat for more", &arguments->sources, true});
    arguments->output.add_to(command);
    arguments->add_shared_options_to(command);
    arguments->convert.add_to(command);
    arguments->input.add_to(command, "The character");
    command.run = [arguments](Report& report) {
        ConvertOptions options = arguments->options();
        options.retarget.when = Retarget::always;
        options.retarget.clips = std::exchange(options.clips, {});
        return run_conversion(*arguments, options, report);
    };
    return command;
}

}  // namespace sinew::cli
