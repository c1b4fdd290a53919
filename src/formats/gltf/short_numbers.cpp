#include <fmt/format.h>

#include "formats/gltf/compress.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

/// JSON would write a whole number in floating point with ".0".
json plain_number(double value) {
    if (value == std::floor(value) && std::abs(value) < 1e15)
        return static_cast<std::int64_t>(value);
    return value;
}

/// `value` with no digit below the first `digits` of `size`.
json round_decimal(double value, double size, int digits) {
    if (!(size > 1e-30 && size < 1e30)) return plain_number(value);
    const int places = std::max(0, digits - static_cast<int>(std::floor(std::log10(size))) - 1);
    return plain_number(json::parse(fmt::format("{:.{}f}", value, places)).get<double>());
}

void shorten_transform(json& node, const char* part, const json& usual, int digits) {
    const auto numbers = node.find(part);
    if (numbers == node.end()) return;
    double largest = 0;
    for (const json& number : *numbers) largest = std::max(largest, std::abs(number.get<double>()));
    // Each axis of a scale stands alone, and one just below 1 needs no more places than 1 does.
    const bool is_scale = std::string_view(part) == "scale";
    for (json& number : *numbers)
        number =
            round_decimal(number, is_scale ? 2 * std::abs(number.get<double>()) : largest, digits);
    if (*numbers == usual) node.erase(numbers);
}

/// Those that came from single precision. Extras are the user's, and keep their types.
void shorten_floats(json& item) {
    if (item.is_number_float()) {
        const auto value = item.get<double>();
        if (std::abs(value) < 1e30 && static_cast<float>(value) == value)
            item = short_float(static_cast<float>(value));
    }
    if (!item.is_structured()) return;
    for (const auto& [key, value] : item.items()) {
        if (key != "extras") shorten_floats(value);
    }
}

}  // namespace

json short_float(float value) {
    return plain_number(json::parse(fmt::format("{}", value)).get<double>());
}

void shorten_numbers(json& root, int node_digits) {
    if (root.contains("materials")) shorten_floats(root["materials"]);
    if (!root.contains("nodes")) return;
    for (json& node : root["nodes"]) {
        shorten_transform(node, "translation", {0, 0, 0}, node_digits);
        shorten_transform(node, "rotation", {0, 0, 0, 1}, node_digits);
        shorten_transform(node, "scale", {1, 1, 1}, node_digits);
    }
}

}  // namespace sinew::gltf
