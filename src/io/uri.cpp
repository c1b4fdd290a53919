#include "io/uri.hpp"

#include <charconv>
#include <cstdint>

#include <fmt/format.h>

namespace sinew {

std::string percent_encode(std::string_view file_name) {
    std::string uri;
    for (const char c : file_name) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                           (c >= '0' && c <= '9') || c == '-' || c == '.' || c == '_' || c == '~';
        uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<std::uint8_t>(c));
    }
    return uri;
}

std::string percent_decode(std::string_view uri) {
    std::string text;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const char* at = uri.data() + i;
        std::uint8_t byte = 0;
        const bool escape = *at == '%' && i + 2 < uri.size() &&
                            std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
        text += escape ? static_cast<char>(byte) : *at;
        if (escape) i += 2;
    }
    return text;
}

}  // namespace sinew
