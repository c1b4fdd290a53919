#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sinew/model/error.hpp"
#include "sinew/model/space.hpp"
#include "sinew/weights/tools.hpp"

/// From the text of an argument to its value. Each throws `Error`, naming the flag.
namespace sinew::cli {

/// Arguments are UTF-8.
std::filesystem::path to_path(const std::string& argument);
std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& arguments);
std::string to_text(const std::filesystem::path& path);

/// With a decimal point, in any locale. None if it is not a number.
std::optional<double> to_number(const std::string& text);

/// A length such as `0.5mm`, `2cm`, `1m` or `1in`; a bare number is in millimetres.
double to_metres(const std::string& length);

/// The metres in a unit such as `cm`, or a bare number of them.
double to_unit(std::string_view flag, const std::string& unit);

/// Such as `z`, `+Z` or `-y`.
Axis to_axis(std::string_view flag, std::string word);

/// `N` or `WxH`.
std::pair<unsigned, unsigned> to_size(std::string_view flag, const std::string& size);

/// The two sides of the last `=`, neither of which may be empty.
std::pair<std::string, std::string> split_pair(std::string_view flag, const std::string& text,
                                               std::string_view example);

LimitMethod to_limit_method(std::string_view flag, std::string_view word);

/// The value that `word` names. The error lists the choices.
template <class Value>
Value choose(std::string_view flag, std::string_view word,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
    std::string known;
    for (const auto& [name, value] : choices) {
        if (name == word) return value;
        known.append(known.empty() ? "" : ", ").append(name);
    }
    throw Error(ErrorCode::usage, std::string(flag).append(" cannot be ").append(word),
                "Use one of " + known + ".");
}

}  // namespace sinew::cli
