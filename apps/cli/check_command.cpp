#include <algorithm>
#include <cstdio>
#include <memory>

#include "command.hpp"
#include "sinew/pipeline/findings.hpp"

namespace sinew::cli {
namespace {

std::string rule_list() {
    std::string text = "Rules:\n";
    for (const RuleInfo& rule : check_rules()) {
        std::string id(rule.id);
        id.resize(std::max<std::size_t>(id.size(), 17), ' ');
        text.append("  ").append(id).append(rule.summary).append("\n");
    }
    return text;
}

}  // namespace

Command check_command() {
    struct Arguments {
        InputArguments input;
        CheckOptions options;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"check", "Say what is wrong with a character, where, and what to do",
                    "Exits with 1 if it finds an error; warnings and notes exit with 0.\n\n" +
                        rule_list() +
                        "\nExamples:\n"
                        "  sinew check hero.fbx\n"
                        "  sinew check hero.glb --max-influences 8 --ignore uv-overlap --json"};
    command.options = {
        {"--json", "", "Print JSON", &arguments->json},
        {"--ignore", "RULE", "Leave out this rule; repeat for more", &arguments->options.ignore},
        {"--max-influences", "N", "Joints that your engine takes on a point (default 4)",
         &arguments->options.max_influences}};
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        const Character character = arguments->input.load(report);
        const std::vector<Finding> findings = check(character, arguments->options, report);
        const std::string text =
            arguments->json ? describe_findings_json(findings) : describe_findings(findings);
        std::fputs(text.c_str(), stdout);
        const auto errors =
            std::ranges::count(findings, FindingSeverity::error, &Finding::severity);
        return errors > 0 ? found_fault : done;
    };
    return command;
}

}  // namespace sinew::cli
