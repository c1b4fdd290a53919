#include "values.hpp"

#include <charconv>
#include <sstream>

namespace sinew::cli {
namespace {

Error refusal(std::string_view flag, const std::string& text, const std::string& remedy) {
    return {ErrorCode::usage, std::string(flag) + " cannot be " + text, remedy};
}

std::optional<double> metres_in(std::string_view unit) {
    for (const auto& [name, metres] :
         {std::pair{"m", 1.0}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}}) {
        if (unit == name) return metres;
    }
    return std::nullopt;
}

}  // namespace

std::filesystem::path to_path(const std::string& argument) {
    return std::u8string(argument.begin(), argument.end());
}

std::vector<std::filesystem::path> to_paths(const std::vector<std::string>& arguments) {
    std::vector<std::filesystem::path> paths;
    paths.reserve(arguments.size());
    for (const std::string& argument : arguments) paths.push_back(to_path(argument));
    return paths;
}

std::string to_text(const std::filesystem::path& path) {
    const std::u8string name = path.u8string();
    return {name.begin(), name.end()};
}

std::optional<double> to_number(const std::string& text) {
    std::istringstream digits(text);
    digits.imbue(std::locale::classic());
    double number = 0;
    return digits >> number && digits.eof() ? std::optional(number) : std::nullopt;
}

double to_metres(const std::string& length) {
    const std::size_t unit_at = length.find_last_of("0123456789.") + 1;
    const double amount = to_number(length.substr(0, unit_at)).value_or(-1);
    const auto unit = metres_in(unit_at == length.size() ? "mm" : length.substr(unit_at));
    if (amount >= 0 && unit) return amount * *unit;
    throw Error(ErrorCode::usage, length + " is not a length",
                "Give a length such as 0.5mm, 2cm, 1m or 1in.");
}

double to_unit(std::string_view flag, const std::string& unit) {
    const double metres = metres_in(unit).value_or(to_number(unit).value_or(0));
    if (metres > 0) return metres;
    throw refusal(flag, unit, "Give m, cm, mm, in or ft, or the metres in one unit.");
}

Axis to_axis(std::string_view flag, std::string word) {
    if (word.starts_with('+')) word.erase(0, 1);
    if (!word.empty() && word.back() >= 'X' && word.back() <= 'Z') word.back() += 'x' - 'X';
    using enum Axis;
    return choose<Axis>(flag, word,
                        {{"x", plus_x},
                         {"y", plus_y},
                         {"z", plus_z},
                         {"-x", minus_x},
                         {"-y", minus_y},
                         {"-z", minus_z}});
}

std::pair<unsigned, unsigned> to_size(std::string_view flag, const std::string& size) {
    const auto side_of = [&](const std::string& text) {
        unsigned pixels = 0;
        const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), pixels);
        if (failure == std::errc{} && end == text.data() + text.size()) return pixels;
        throw refusal(flag, size, "Give pixels, such as 1024 or 1280x720.");
    };
    const std::size_t cross = size.find_first_of("xX");
    return {side_of(size.substr(0, cross)),
            side_of(cross == std::string::npos ? size : size.substr(cross + 1))};
}

std::pair<std::string, std::string> split_pair(std::string_view flag, const std::string& text,
                                               std::string_view example) {
    const std::size_t mark = text.rfind('=');
    if (mark == std::string::npos || mark + 1 == text.size() || mark == 0)
        throw refusal(flag, text, "Write it as in " + std::string(example) + ".");
    return {text.substr(0, mark), text.substr(mark + 1)};
}

LimitMethod to_limit_method(std::string_view flag, std::string_view word) {
    return choose<LimitMethod>(flag, word,
                               {{"fit", LimitMethod::fit}, {"largest", LimitMethod::largest}});
}

}  // namespace sinew::cli
