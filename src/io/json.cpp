#include "io/json.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/messages.hpp"
#include "io/text.hpp"
#include "io/text_scan.hpp"

namespace sinew {
namespace {

/// Copying, comparing and printing JSON recurse, so depth is refused before any is built.
void check_nesting(std::string_view text, std::uint64_t limit) {
    std::uint64_t depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\') ++i;
        if (c == '"') quoted = !quoted;
        if (quoted) continue;
        if ((c == ']' || c == '}') && depth > 0) --depth;
        if ((c == '[' || c == '{') && ++depth > limit) {
            throw Error(ErrorCode::too_large,
                        fmt::format("the JSON is nested more than {} deep", limit),
                        "Export it without its custom properties, or raise the limit with --limit "
                        "nesting=N.",
                        line_at(text, i));
        }
    }
}

/// The parser's message without its number, its position, and the token, which can be very long.
std::string_view parser_complaint(std::string_view message) {
    for (const std::string_view lead : {"] ", " - "}) {
        const std::size_t at = message.find(lead);
        if (at != std::string_view::npos) message.remove_prefix(at + lead.size());
    }
    return message.substr(0, std::min<std::size_t>(message.find("; last read"), 160));
}

}  // namespace

Json::Json(const nlohmann::json* value, std::string path)
    : value_(value != nullptr && value->is_null() ? nullptr : value), path_(std::move(path)) {}

Json Json::parse(std::string_view text, const Limits& limits) {
    check_nesting(text, limits.nesting);
    const std::string utf8 = to_utf8(text);
    try {
        const auto document = std::make_shared<const nlohmann::json>(nlohmann::json::parse(utf8));
        Json root(document.get(), "");
        root.owned_ = document;
        return root;
    } catch (const nlohmann::json::exception& error) {
        const auto* syntax = dynamic_cast<const nlohmann::json::parse_error*>(&error);
        throw damaged(fmt::format("the JSON is not valid: {}", parser_complaint(error.what())),
                      syntax != nullptr ? line_at(utf8, syntax->byte) : Place{});
    }
}

bool Json::is_object() const {
    return *this && value_->is_object();
}

bool Json::is_array() const {
    return *this && value_->is_array();
}

bool Json::is_text() const {
    return *this && value_->is_string();
}

Json Json::operator[](std::string_view key) const {
    std::string path = path_;
    if (!path.empty()) path += '.';
    path += key;
    if (!*this) return {nullptr, std::move(path)};
    if (!is_object()) fail_type("an object");
    const auto found = value_->find(key);
    return {found == value_->end() ? nullptr : &*found, std::move(path)};
}

std::vector<std::string> Json::keys() const {
    if (!*this) return {};
    if (!is_object()) fail_type("an object");
    std::vector<std::string> keys;
    for (const auto& member : value_->items()) keys.push_back(member.key());
    return keys;
}

Json Json::extension(std::string_view name) const {
    return (*this)["extensions"][name];
}

Json Json::extra(std::string_view key) const {
    const Json extras = (*this)["extras"];
    return extras.is_object() ? extras[key] : Json(nullptr, extras.path_);
}

Json Json::own_extra(std::string_view key) const {
    const Json own = extra("sinew");
    return own.is_object() ? own[key] : Json(nullptr, own.path_);
}

std::size_t Json::size() const {
    if (!*this) return 0;
    if (!is_array()) fail_type("an array");
    return value_->size();
}

Json Json::item(std::size_t index) const {
    return {index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", path_, index)};
}

std::vector<Json> Json::items() const {
    std::vector<Json> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i));
    return all;
}

double Json::number() const {
    if (!*this || !value_->is_number()) fail_type("a number");
    return value_->get<double>();
}

std::size_t Json::whole() const {
    // Far above any real count, and low enough that a sum of two cannot overflow.
    constexpr double most = sizeof(std::size_t) < 8 ? 0x1p31 - 1 : 0x1p48;
    const double value = number();
    if (value < 0 || value > most || value != std::floor(value)) {
        fail(fmt::format("{} cannot be a count, an offset or an index", value));
    }
    return static_cast<std::size_t>(value);
}

std::string_view Json::text() const {
    if (!is_text()) fail_type("a string");
    return value_->get_ref<const std::string&>();
}

bool Json::flag() const {
    if (*this && !value_->is_boolean()) fail_type("true or false");
    return *this && value_->get<bool>();
}

Index Json::index_in(const Json& list) const {
    const std::size_t index = whole();
    if (index >= list.size()) {
        fail(fmt::format("there is no {}[{}]: the list has {}", list.path_, index, list.size()));
    }
    return static_cast<Index>(index);
}

void Json::require_size(std::size_t count) const {
    if (size() != count) fail(fmt::format("expected {} numbers but found {}", count, size()));
}

std::string Json::dump() const {
    return *this ? value_->dump() : "";
}

const nlohmann::json& Json::raw() const {
    static const nlohmann::json null;
    return *this ? *value_ : null;
}

void Json::fail(std::string cause) const {
    throw damaged(std::move(cause), Place::at_item(path_));
}

void Json::fail_unknown() const {
    fail(fmt::format("{} is not one of the values allowed here",
                     in_quotes(is_text() ? std::string(text()) : dump())));
}

void Json::fail_type(std::string_view wanted) const {
    fail(fmt::format("expected {} but found {}", wanted,
                     *this ? fmt::format("a JSON {}", value_->type_name()) : "nothing"));
}

Json parse_written_json(std::string_view text, const Limits& limits) {
    try {
        return Json::parse(text, limits);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::damaged) throw;
        throw Error(
            error.code(), error.cause(),
            "JSON has no comments, and no comma before a closing bracket. Write a backslash twice.",
            error.place());
    }
}

}  // namespace sinew
