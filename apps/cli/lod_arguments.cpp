#include <cmath>

#include "convert_arguments.hpp"

namespace sinew::cli {
namespace {

std::vector<std::string> between_commas(const std::string& list) {
    std::vector<std::string> items(1);
    for (const char letter : list) {
        if (letter == ',') {
            items.emplace_back();
        } else if (letter != ' ') {
            items.back() += letter;
        }
    }
    return items;
}

/// A bare number could be either, so it is refused.
LodTarget to_lod_target(const std::string& text) {
    if (text.ends_with('%')) {
        if (const std::optional<double> percent = to_number(text.substr(0, text.size() - 1)))
            return {*percent / 100};
    } else if (!text.empty() && !to_number(text)) {
        return {.tolerance = to_metres(text)};
    }
    throw Error(ErrorCode::usage, "--lod cannot have \"" + text + '"',
                "Give lengths such as 2mm,10mm, or shares of the triangles such as 50%,25%.");
}

}  // namespace

void LodArguments::add_to(Command& command) {
    command.add(
        "Levels of detail",
        {{"--lod", "LIST",
          "Add lower levels, by error such as 2mm,10mm or by triangles such as 50%,25%", &targets},
         {"--lod-influences", "LIST",
          "The most influences on a point: one number, or one for each level", &influences},
         {"--lod-files", "", "Write each lower level to a file of its own, as NAME_LOD1",
          &has_files}});
}

void LodArguments::apply(ConvertOptions& options) const {
    options.lod_files = has_files;
    if (targets) {
        for (const std::string& text : between_commas(*targets))
            options.lod.push_back(to_lod_target(text));
    }
    if (!influences) return;
    if (!targets)
        throw Error(ErrorCode::usage, "--lod-influences does nothing alone", "Add --lod.");
    const std::vector<std::string> counts = between_commas(*influences);
    for (std::size_t level = 0; level < options.lod.size(); ++level) {
        const double count = to_number(counts[std::min(level, counts.size() - 1)]).value_or(0);
        if ((counts.size() != 1 && counts.size() != options.lod.size()) ||
            !(count >= 1 && count <= 1e6 && count == std::floor(count))) {
            throw Error(ErrorCode::usage, "--lod-influences cannot be " + *influences,
                        "Give a whole number from 1, or one for each level, such as 4,2.");
        }
        options.lod[level].max_influences = static_cast<unsigned>(count);
    }
}

}  // namespace sinew::cli
