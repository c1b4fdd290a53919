#include "io/text.hpp"

#include <algorithm>
#include <charconv>

#include <fast_float/fast_float.h>

#include "io/bytes.hpp"

namespace sinew {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

std::string_view without_plus(std::string_view number) {
    return number.substr(number.starts_with('+') ? 1 : 0);
}

void append_utf8(std::string& text, char32_t code) {
    const unsigned followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<unsigned, 4> lead_marks{0x00, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(lead_marks[followers] | (code >> (6 * followers)));
    for (unsigned left = followers; left-- > 0;) {
        text += static_cast<char>(0x80U | ((code >> (6 * left)) & 0x3FU));
    }
}

/// The length of the UTF-8 character that `text` starts with, or 0 if it is malformed.
std::size_t utf8_length(std::string_view text) {
    const auto lead = static_cast<std::uint8_t>(text[0]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) return 1;
    if (length == 1 || length > 4 || length > text.size()) return 0;
    char32_t code = lead & (0x7FU >> length);
    for (const std::uint8_t follower : as_bytes(text.substr(1, length - 1))) {
        if ((follower & 0xC0U) != 0x80U) return 0;
        code = (code << 6U) | (follower & 0x3FU);
    }
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code >= least[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

std::string from_utf16(ByteView bytes, std::endian order) {
    std::string text;
    const auto unit = [&](std::size_t at) -> char32_t {
        return at + 1 < bytes.size() ? load<std::uint16_t>(&bytes[at], order) : 0;
    };
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
        } else if ((code & 0xF800U) == 0xD800) {
            code = 0xFFFD;
        }
        append_utf8(text, code);
    }
    return text;
}

int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') return letter - 'A';
    if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9') return letter - '0' + 52;
    if (letter == '+') return 62;
    return letter == '/' ? 63 : -1;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    text = without_plus(text);
    double number = 0;
    const char* end = text.data() + text.size();
    const auto parsed = fast_float::from_chars(text.data(), end, number);
    if (parsed.ec == std::errc::invalid_argument || parsed.ptr != end) return std::nullopt;
    return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    text = without_plus(text);
    std::int64_t number = 0;
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
    return number;
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = utf8_length(text);
        if (length == 0) return false;
        text.remove_prefix(length);
    }
    return true;
}

std::string to_utf8(std::string_view text) {
    if (is_utf8(text)) return std::string(text);
    // Windows-1252 is Latin-1 but for 0x80 to 0x9F.
    constexpr std::u16string_view row_0x80 =
        u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD"
        u"\u017D"
        u"\uFFFD\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153"
        u"\uFFFD"
        u"\u017E\u0178";
    std::string converted;
    for (const std::uint8_t byte : as_bytes(text)) {
        append_utf8(converted, byte >= 0x80 && byte < 0xA0 ? row_0x80[byte - 0x80] : byte);
    }
    return converted;
}

void normalize_encoding(Bytes& text) {
    const std::string_view start = as_text(text);
    if (start.starts_with("\xEF\xBB\xBF")) {
        text.erase(text.begin(), text.begin() + 3);
    } else if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
        const std::endian order = text[0] == 0xFF ? std::endian::little : std::endian::big;
        const std::string converted = from_utf16(ByteView(text).subspan(2), order);
        text.assign(converted.begin(), converted.end());
    }
}

std::string_view trim(std::string_view text) {
    const std::size_t first = text.find_first_not_of(white_space);
    if (first == std::string_view::npos) return text.substr(text.size());
    return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::string encode_base64(ByteView bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t bits = 0;
        for (std::size_t byte = 0; byte < 3; ++byte)
            bits = bits << 8U | (byte < count ? bytes[at + byte] : 0U);
        for (std::size_t digit = 0; digit < 4; ++digit)
            text += digit <= count ? digits[bits >> (18 - 6 * digit) & 63U] : '=';
    }
    return text;
}

std::optional<Bytes> decode_base64(std::string_view text) {
    Bytes bytes;
    bytes.reserve(text.size() / 4 * 3);
    unsigned bits = 0;
    unsigned bit_count = 0;
    for (const char letter : text) {
        const int digit = base64_digit(letter);
        if (digit >= 0) {
            bits = (bits << 6U) | static_cast<unsigned>(digit);
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                bytes.push_back(static_cast<std::uint8_t>(bits >> bit_count));
            }
        } else if (letter == '=') {
            bit_count = 0;
        } else if (white_space.find(letter) == std::string_view::npos) {
            return std::nullopt;
        }
    }
    return bytes;
}

std::string safe_file_name(std::string_view name) {
    constexpr std::string_view refused = "/\\:*?\"<>|.\x7F";
    constexpr std::size_t longest = 80;
    const std::string text = to_utf8(trim(name));
    std::string safe;
    for (std::string_view rest = text; !rest.empty() && safe.size() < longest;) {
        const std::string_view letter = rest.substr(0, utf8_length(rest));
        const bool is_refused = static_cast<std::uint8_t>(letter[0]) < ' ' ||
                                refused.find(letter[0]) != std::string_view::npos;
        safe += is_refused ? "_" : letter;
        rest.remove_prefix(letter.size());
    }
    return safe.empty() ? "_" : safe;
}

}  // namespace sinew
