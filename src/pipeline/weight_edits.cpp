#include "sinew/pipeline/weight_edits.hpp"

#include <algorithm>
#include <map>

#include "check/diff/control.hpp"
#include "edit/levels.hpp"
#include "formats/table.hpp"
#include "weights/matching/extract.hpp"
#include "weights/tools/scope.hpp"

namespace sinew {
namespace {

/// A tool may add joints or reorder a row, so weights are compared by node.
bool has_same_weights(const Skin& first, const Skin& second, std::size_t point) {
    constexpr double rounding = 1e-6;
    std::map<Index, double> balance;
    for (const auto& [joint, weight] : first.weights[point])
        balance[first.joints[joint].node] += weight;
    for (const auto& [joint, weight] : second.weights[point])
        balance[second.joints[joint].node] -= weight;
    return std::ranges::all_of(balance,
                               [](const auto& entry) { return std::abs(entry.second) < rounding; });
}

void count_changes(const Character& before, const Character& after, WeightEdit& edit) {
    for (std::size_t mesh = 0; mesh < after.meshes.size(); ++mesh) {
        const std::optional<Skin>& skin = after.meshes[mesh].skin;
        if (!skin) continue;
        const bool had_skin = mesh < before.meshes.size() && before.meshes[mesh].skin;
        edit.points += skin->weights.size();
        for (std::size_t point = 0; point < skin->weights.size(); ++point) {
            if (!had_skin || !has_same_weights(*before.meshes[mesh].skin, *skin, point))
                ++edit.points_changed;
        }
    }
}

bool has_skinned_surface(const Character& character) {
    return std::ranges::any_of(character.instances, [&](const Instance& instance) {
        const Mesh& mesh = character.meshes[instance.mesh];
        return mesh.skin && !mesh.faces.empty();
    });
}

WeightEdit run_tool(Character& character, const WeightTool& tool, Report& report) {
    const Character before = character;
    WeightEdit edit{tool(character, report)};
    count_changes(before, character, edit);
    if (has_skinned_surface(before)) {
        edit.movement = diff(before, character, {.report = &report}, {.is_distance_only = true});
    }
    return edit;
}

WeightEdit run_tool_on_sets(std::vector<WeightSet>& sets, const WeightTool& tool, Report& report) {
    require_points(sets);
    Character stand_in = stand_in_for(sets);
    WeightEdit edit = run_tool(stand_in, tool, report);
    take_weights(sets, std::move(stand_in));
    return edit;
}

}  // namespace

WeightEdit edit_weights(std::span<const std::filesystem::path> inputs,
                        const std::filesystem::path& output, const WeightTool& tool, Report& report,
                        const ReadOptions& read, const WriteOptions& write) {
    // A wrong extension should not wait for a long job.
    space_for(format_to_write(output), write.space);
    Character character = load(inputs, report, read);
    drop_outdated_levels(character, report);
    WeightEdit edit;
    try {
        edit = character.weight_sets.empty()
                   ? run_tool(character, tool, report)
                   : run_tool_on_sets(character.weight_sets, tool, report);
    } catch (const Error& error) {
        throw error.in_file(inputs[0]);
    }
    edit.files_written = write_character(character, output, report, write);
    return edit;
}

std::vector<std::filesystem::path> export_weights(Character character,
                                                  std::span<const std::string> meshes,
                                                  const std::filesystem::path& output,
                                                  Report& report, const WriteOptions& options) {
    if (const Format& format = format_to_write(output); !format.holds.is_weights_only) {
        throw Error(ErrorCode::usage, "the extension names no format for weights alone",
                    "Use .csv, .xml, .json, .jSkin or .weightMap.", {}, output);
    }
    drop_levels(character);
    if (meshes.empty()) return write_character(character, output, report, options);

    const bool has_sets = !character.weight_sets.empty();
    const std::vector<bool> is_named =
        meshes_named(has_sets ? stand_in_for(character.weight_sets) : character, meshes);
    for (std::size_t at = is_named.size(); at-- > 0;) {
        if (is_named[at]) continue;
        if (has_sets) {
            character.weight_sets.erase(character.weight_sets.begin() +
                                        static_cast<std::ptrdiff_t>(at));
        } else {
            character.meshes[at].skin.reset();
        }
    }
    return write_character(character, output, report, options);
}

}  // namespace sinew
