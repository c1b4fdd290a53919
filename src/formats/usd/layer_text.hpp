#pragma once

#include <map>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sinew/model/clip.hpp"

namespace sinew::usd {

/// Hands out identifiers that differ, for the children of one prim or the joints of one skeleton.
class Identifiers {
public:
    std::string make(std::string_view name);

private:
    std::map<std::string, std::size_t> uses_;
};

/// Values as a .usda spells them. Vectors and quaternions are in single precision.
std::string literal(std::string_view text);
std::string literal(Index number);
std::string literal(double number);
std::string literal(const Quat& rotation);
std::string literal(const Mat4& matrix);

template <int Length, class Number>
std::string literal(const glm::vec<Length, Number>& vector) {
    std::string text = "(";
    for (int part = 0; part < Length; ++part)
        text.append(part == 0 ? "" : ", ").append(literal(static_cast<double>(vector[part])));
    return text + ')';
}

template <class Item>
std::string literal(const std::vector<Item>& items) {
    std::string text = "[";
    for (const Item& item : items) text.append(text.size() == 1 ? "" : ", ").append(literal(item));
    return text + ']';
}

/// An object of own data: see own_data.hpp.
nlohmann::json own_data(std::span<const Property> properties);

struct PrimHeader {
    std::string_view type;
    std::string identifier;
    std::string_view name = identifier;  ///< Kept as the display name, if it differs.
    std::vector<std::string_view> schemas;
    nlohmann::json own;
};

/// The text of a layer, as it is written line by line.
class LayerText {
public:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        constexpr std::size_t deepest_indent = 16;
        text_.append(4 * std::min(depth_, deepest_indent), ' ');
        fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
        text_ += '\n';
    }

    void open(const PrimHeader& prim);
    void close();

    /// `declaration` is an attribute's type and name.
    template <class Value>
    void set(std::string_view declaration, const Value& value, std::string_view metadata = {}) {
        line("{} = {}{}", declaration, literal(value),
             metadata.empty() ? "" : fmt::format(" ({})", metadata));
    }

    /// `value_at` takes seconds.
    template <class Samples, class ValueAt>
    void set_samples(std::string_view declaration, const Samples& samples,
                     const ValueAt& value_at) {
        line("{}.timeSamples = {{", declaration);
        for (const auto& [seconds, code] : samples)
            line("    {}: {},", code, literal(value_at(seconds)));
        line("}}");
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t depth_ = 0;
};

}  // namespace sinew::usd
