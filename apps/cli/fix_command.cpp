#include <cstdio>
#include <memory>

#include "command.hpp"
#include "sinew/pipeline/findings.hpp"

namespace sinew::cli {
namespace {

std::string rules_with(RepairKind repair) {
    std::string text;
    for (const RuleInfo& rule : check_rules()) {
        if (rule.repair == repair) text.append(text.empty() ? "" : ", ").append(rule.id);
    }
    return text;
}

}  // namespace

Command fix_command() {
    struct Arguments {
        InputArguments input;
        OutputArguments output;
        LayoutArguments layout;
        FixOptions options;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"fix", "Repair what `check` finds, and say how far the surface moved",
                    "Always repaired: " + rules_with(RepairKind::safe) +
                        "\nWith --rule: " + rules_with(RepairKind::on_request) +
                        "\n\nExamples:\n"
                        "  sinew fix hero.fbx -o hero.glb\n"
                        "  sinew fix hero.fbx --rule scale --rule influences -o hero.glb"};
    command.options = {
        {"--rule", "RULE", "Make this repair too; repeat for more", &arguments->options.rules},
        {"--ignore", "RULE", "Leave out this repair; repeat for more",
         &arguments->options.check.ignore},
        {"--max-influences", "N", "Your engine's limit of influences (default 4)",
         &arguments->options.check.max_influences},
        {"--json", "", "Print the changes as JSON", &arguments->json}};
    arguments->output.add_to(command);
    arguments->layout.add_to(command);
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        const std::filesystem::path output = arguments->output.path(arguments->input);
        WriteOptions write = arguments->layout.write_options();
        write.in_place = arguments->output.in_place;
        Character character = arguments->input.load(report);
        const bool had_levels = !character.levels.empty();
        const std::vector<Change> changes = fix(character, arguments->options);
        if (had_levels && character.levels.empty())
            report.warn("levels-outdated",
                        "the repairs removed the levels of detail: add them with convert --lod");
        std::error_code missing;
        const bool stays = changes.empty() && write.in_place &&
                           arguments->input.inputs.size() == 1 &&
                           std::filesystem::equivalent(output, character.origin.files[0], missing);
        std::vector<std::filesystem::path> written;
        if (!stays) written = write_character(character, output, report, write);
        if (arguments->json) {
            std::fputs(describe_changes_json(changes).c_str(), stdout);
            return done;
        }
        std::fputs(describe_changes(changes).c_str(), stdout);
        print_written(written);
        return done;
    };
    return command;
}

}  // namespace sinew::cli
