#include "io/code_pages.hpp"

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#include <cstdint>

#include <iconv.h>

#include "sinew/model/error.hpp"

namespace sinew {
namespace {

/// At a fault, it replaces `unit` bytes with U+FFFD, or gives up if `unit` is 0.
std::optional<std::string> iconv_to_utf8(std::string_view text, const std::string& encoding,
                                         std::size_t unit) {
    // No byte gives more than three.
    std::string converted(3 * text.size(), '\0');
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    char* from = const_cast<char*>(text.data());  // It is only read.
    char* to = converted.data();
    std::size_t from_left = text.size();
    std::size_t to_left = converted.size();
    while (iconv(converter, &from, &from_left, &to, &to_left) == SIZE_MAX && unit > 0 &&
           from_left >= unit) {
        const std::size_t written = std::string_view("\xEF\xBF\xBD").copy(to, to_left);
        to += written;
        to_left -= written;
        from += unit;
        from_left -= unit;
    }
    // Some pages hold a letter back in case an accent follows, and this lets it go.
    iconv(converter, nullptr, nullptr, &to, &to_left);
    iconv_close(converter);
    if (unit == 0 && from_left > 0) return std::nullopt;
    converted.resize(converted.size() - to_left);
    return converted;
}

std::string from_encoding(std::string_view text, const std::string& encoding, std::size_t unit) {
    if (auto converted = iconv_to_utf8(text, encoding, unit)) return std::move(*converted);
    throw Error(ErrorCode::unsupported, "this system's iconv cannot decode " + encoding,
                "Install its character sets, or save the file as UTF-8.");
}

}  // namespace

std::optional<std::string> from_code_page(std::string_view text, unsigned code_page) {
    return iconv_to_utf8(text, "CP" + std::to_string(code_page), 0);
}

std::string from_windows_1252(std::string_view text) {
    return from_encoding(text, "CP1252", 1);
}

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
    return from_encoding(bytes, is_big_endian ? "UTF-16BE" : "UTF-16LE", 2);
}

}  // namespace sinew
#endif
