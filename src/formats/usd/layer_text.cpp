#include "formats/usd/layer_text.hpp"

#include "io/json_properties.hpp"

namespace sinew::usd {

std::string Identifiers::make(std::string_view name) {
    // Only recent versions of USD allow other letters than ASCII's.
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const auto is_letter = [](char letter) { return (letter | 32) >= 'a' && (letter | 32) <= 'z'; };
    std::string plain = name.empty() || is_digit(name[0]) ? "_" : "";
    for (const char letter : name.substr(0, 100))
        plain += is_digit(letter) || is_letter(letter) ? letter : '_';
    std::string identifier = plain;
    while (!uses_.try_emplace(identifier, 0).second)
        identifier = fmt::format("{}_{}", plain, ++uses_[plain]);
    return identifier;
}

std::string literal(std::string_view text) {
    // JSON is easier to read in single quotes.
    const char quote = text.starts_with('{') ? '\'' : '"';
    std::string quoted{quote};
    for (const char letter : text) {
        if (letter == quote || letter == '\\') quoted += '\\';
        const auto code = static_cast<unsigned char>(letter);
        quoted += code < ' ' ? fmt::format("\\{:03o}", code) : std::string{letter};
    }
    return quoted + quote;
}

std::string literal(Index number) {
    return std::to_string(number);
}

std::string literal(double number) {
    return fmt::format("{}", static_cast<float>(number));
}

std::string literal(const Quat& rotation) {
    return literal(glm::dvec4(rotation.w, rotation.x, rotation.y, rotation.z));
}

std::string literal(const Mat4& matrix) {
    const auto row = [&](int at) {
        return fmt::format("({}, {}, {}, {})", matrix[at].x, matrix[at].y, matrix[at].z, at / 3);
    };
    return fmt::format("({}, {}, {}, {})", row(0), row(1), row(2), row(3));
}

nlohmann::json own_data(std::span<const Property> properties) {
    nlohmann::json own = nlohmann::json::object();
    for (const Property& property : properties)
        own["properties"][property.name] = property_json(property.value);
    return own;
}

void LayerText::open(const PrimHeader& prim) {
    std::vector<std::string> metadata;
    if (!prim.schemas.empty()) metadata.push_back("prepend apiSchemas = " + literal(prim.schemas));
    if (prim.name != prim.identifier) metadata.push_back("displayName = " + literal(prim.name));
    if (!prim.own.empty()) {
        const std::string own =
            prim.own.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        metadata.push_back(fmt::format("customData = {{ string sinew = {} }}", literal(own)));
    }
    if (depth_ == 0) metadata.emplace_back("kind = \"component\"");
    text_ += '\n';
    line("def {} \"{}\"{}", prim.type, prim.identifier, metadata.empty() ? "" : " (");
    for (const std::string& item : metadata) line("    {}", item);
    if (!metadata.empty()) line(")");
    line("{{");
    ++depth_;
}

void LayerText::close() {
    --depth_;
    line("}}");
}

}  // namespace sinew::usd
