#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>

#include "command.hpp"
#include "sinew/pipeline/budget.hpp"
#include "sinew/pipeline/diagnosis.hpp"
#include "sinew/pipeline/findings.hpp"
#include "sinew/pipeline/pictures.hpp"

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

/// Such as `draws=2` or `bytes=1.5MB`.
void set_budget(AssetBudget& budget, const std::string& setting) {
    const auto [name, text] = split_pair("--budget", setting, "triangles=20000,bytes=500kB");
    const auto field = choose<std::optional<std::uint64_t> AssetBudget::*>(
        "--budget", name,
        {{"triangles", &AssetBudget::triangles},
         {"joints", &AssetBudget::joints},
         {"influences", &AssetBudget::influences},
         {"draws", &AssetBudget::draws},
         {"bytes", &AssetBudget::bytes}});
    const std::size_t unit_at =
        field == &AssetBudget::bytes ? text.find_last_of("0123456789.") + 1 : text.size();
    double value = to_number(text.substr(0, unit_at)).value_or(0);
    if (value > 0 && unit_at < text.size()) {
        value =
            std::round(value * choose<double>("the unit of --budget bytes", text.substr(unit_at),
                                              {{"B", 1},
                                               {"kB", 1e3},
                                               {"KB", 1e3},
                                               {"MB", 1e6},
                                               {"GB", 1e9},
                                               {"KiB", 1024},
                                               {"MiB", 1024 * 1024}}));
    }
    if (!(value >= 1 && value <= 1e15 && value == std::floor(value))) {
        throw Error(ErrorCode::usage, "--budget " + name + " cannot be " + text,
                    "Give a whole number from 1, or for bytes a size such as 500kB.");
    }
    budget.*field = static_cast<std::uint64_t>(value);
}

AssetBudget to_budget(const std::vector<std::string>& lists) {
    AssetBudget budget;
    for (const std::string& list : lists) {
        for (std::size_t start = 0; start <= list.size();) {
            const std::size_t end = std::min(list.find(',', start), list.size());
            set_budget(budget, list.substr(start, end - start));
            start = end + 1;
        }
    }
    return budget;
}

}  // namespace

Command check_command() {
    struct Arguments {
        InputArguments input;
        CheckOptions options;
        std::optional<std::string> against;
        Moment moment;
        std::string output;
        bool json = false;
        std::vector<std::string> budgets;
    };
    const auto arguments = std::make_shared<Arguments>();

    Command command{"check", "Say what is wrong with a character, where, and what to do",
                    "Exits with 1 if it finds an error; warnings and notes exit with 0.\n\n" +
                        rule_list() +
                        "\nExamples:\n"
                        "  sinew check hero.fbx\n"
                        "  sinew check hero.glb --max-influences 8 --ignore uv-overlap --json\n"
                        "  sinew check hero.glb --budget triangles=20000,draws=2,bytes=500kB\n"
                        "  sinew check hero.fbx --against mine.obj --clip walk --time 0.5"};
    command.options = {
        {"-o,--output", "FILE", "Also write an .html report, with an image of each finding",
         &arguments->output},
        {"--json", "", "Print JSON", &arguments->json},
        {"--ignore", "RULE", "Leave out this rule; repeat for more", &arguments->options.ignore},
        {"--max-influences", "N", "Your engine's limit of influences (default 4)",
         &arguments->options.max_influences},
        {"--budget", "NAME=N,...",
         "Fail past a limit on triangles, joints (in one palette), influences, draws or bytes (on "
         "the disk); repeat for more",
         &arguments->budgets},
        {"--against", "FILE",
         "Instead, identify the mistake of the engine that computed these vertices at --clip and "
         "--time",
         &arguments->against}};
    add_moment_options(command, arguments->moment);
    arguments->input.add_to(command);
    command.run = [arguments](Report& report) {
        const Moment& moment = arguments->moment;
        if (!arguments->against && (moment.clip || moment.has_time())) {
            throw Error(ErrorCode::usage, "a clip or a time is given without --against",
                        "The rules look at every clip, so leave them out.");
        }
        if (arguments->against && !arguments->output.empty())
            throw Error(ErrorCode::usage, "--against writes no report", "Leave out -o.");
        if (arguments->against && !arguments->budgets.empty())
            throw Error(ErrorCode::usage, "--against checks no budget", "Leave out --budget.");
        const AssetBudget budget = to_budget(arguments->budgets);
        const Character character = arguments->input.load(report);
        if (arguments->against) {
            const Diagnosis diagnosis =
                diagnose_engine(character, to_path(*arguments->against), moment, report);
            std::fputs((arguments->json ? describe_json(diagnosis) : describe(diagnosis)).c_str(),
                       stdout);
            return diagnosis.mistakes.empty() ? done : found_fault;
        }
        std::vector<Finding> findings = check_budget(character, budget, report);
        std::ranges::move(check(character, arguments->options, report),
                          std::back_inserter(findings));
        if (!arguments->output.empty())
            write_findings(character, findings, to_path(arguments->output), report);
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
