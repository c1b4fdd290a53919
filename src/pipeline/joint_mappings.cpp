#include <algorithm>

#include "io/bytes.hpp"
#include "io/csv.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "io/text_scan.hpp"
#include "sinew/pipeline/weight_edits.hpp"

namespace sinew {
namespace {

constexpr const char* remedy = "Write each line as `old name = new name`.";

std::vector<JointMapping> from_json(std::string_view text, const Limits& limits) {
    const Json root = Json::parse(text, limits);
    std::vector<JointMapping> mappings;
    for (const std::string& from : root.keys())
        mappings.push_back({from, std::string(root[from].text())});
    return mappings;
}

/// The one that splits the most lines in two. Names may have spaces, so a space comes last.
char find_separator(std::string_view text) {
    std::pair<std::size_t, char> best{0, '='};
    for (const char separator : {'=', '\t', ';', ',', ' '}) {
        std::size_t count = 0;
        for (CsvReader records(text, separator); records.next();)
            count += records.size() == 2 ? 1 : 0;
        if (count > best.first) best = {count, separator};
    }
    return best.second;
}

std::vector<JointMapping> from_lines(std::string text) {
    for (const std::string_view arrow : {"->", "=>"}) {
        for (std::size_t at = 0; (at = text.find(arrow, at)) != std::string::npos;)
            text.replace(at, 2, " =");
    }
    std::vector<JointMapping> mappings;
    for (CsvReader records(text, find_separator(text)); records.next();) {
        if (records.size() != 2 || records.cell(0).empty())
            throw Error(ErrorCode::damaged, "the line is not two names", remedy, records.place());
        const std::string both = lower_case(records.cell(0)) + " " + lower_case(records.cell(1));
        if (mappings.empty() && (both == "from to" || both == "old new")) continue;
        mappings.push_back(
            {std::string(csv_name(records.cell(0))), std::string(csv_name(records.cell(1)))});
    }
    return mappings;
}

}  // namespace

std::vector<JointMapping> read_joint_mappings(const std::filesystem::path& path,
                                              const Limits& limits) {
    try {
        Bytes bytes = read_file(path, limits);
        normalize_encoding(bytes);
        const std::string text = to_utf8(as_text(bytes));
        refuse_merge_conflict(text);
        std::vector<JointMapping> mappings =
            trim(text).starts_with('{') ? from_json(text, limits) : from_lines(text);
        if (mappings.empty())
            throw Error(ErrorCode::damaged, "it maps no joint", remedy, Place::at_line(1));
        return mappings;
    } catch (const Error& error) {
        throw error.in_file(path);
    }
}

}  // namespace sinew
