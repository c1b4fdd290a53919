#pragma once

#include "command.hpp"
#include "sinew/pipeline/weight_edits.hpp"

namespace sinew::cli {

/// What one tool is given. `read` is for any further file that it needs.
struct WeightJob {
    Character& character;
    const WeightScope& scope;
    const ReadOptions& read;
    Report& report;
};

using WeightCall = std::function<WeightToolResult(const WeightJob& job)>;

/// Adds to `command` the options that all weight tools have, and the job around `call`.
Command with_weight_job(Command command, WeightCall call);

Command limit_command();
Command linearize_command();
Command transfer_command();
Command bind_command();
Command mirror_command();
Command smooth_command();
Command prune_command();
Command normalize_command();
Command remap_command();

}  // namespace sinew::cli
