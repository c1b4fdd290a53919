#include "io/code_pages.hpp"

// Emscripten's iconv has large tables that are not Windows' own: its 932 lacks the circled digits,
// and reads the backslash of a path as a yen sign. JavaScript has the right ones.
#ifdef __EMSCRIPTEN__
#include <algorithm>
#include <array>

#include <emscripten/em_js.h>

// Puts the UTF-8 of `text` at `out`, which has room for three bytes for each one, and returns its
// size. That is -1 if the encoding is unknown, or if `is_strict` and the text is not in it.
// clang-format off
EM_JS(int, sinew_decode_text,
      (const char* encoding, const char* text, std::size_t size, bool is_strict, char* out), {
    const at = (address, count) => HEAPU8.subarray(address >>> 0, (address >>> 0) + count);
    try {
        const decoder = new TextDecoder(UTF8ToString(encoding), {fatal: !!is_strict, ignoreBOM: true});
        // Unless it is streaming, Node takes 1252 for Latin-1.
        const decoded = decoder.decode(at(text, size), {stream: true}) + decoder.decode();
        return new TextEncoder().encodeInto(decoded, at(out, 3 * size)).written;
    } catch {
        return -1;
    }
})
// clang-format on

namespace sinew {
namespace {

std::optional<std::string> decode_in_javascript(std::string_view text, const std::string& encoding,
                                                bool is_strict) {
    std::string decoded;
    if (text.size() > decoded.max_size() / 6) throw std::bad_alloc();
    decoded.resize(3 * text.size());
    const int size =
        sinew_decode_text(encoding.c_str(), text.data(), text.size(), is_strict, decoded.data());
    if (size < 0) return std::nullopt;
    decoded.resize(size);
    return decoded;
}

/// Every JavaScript engine has these encodings, so only the length of a string can fail.
std::string decode_leniently(std::string_view text, const std::string& encoding) {
    if (auto decoded = decode_in_javascript(text, encoding, false)) return std::move(*decoded);
    throw std::bad_alloc();
}

}  // namespace

std::optional<std::string> from_code_page(std::string_view text, unsigned code_page) {
    using Page = std::pair<unsigned, const char*>;
    constexpr std::array<Page, 5> named{
        {{866, "ibm866"}, {932, "shift_jis"}, {936, "gbk"}, {949, "euc-kr"}, {950, "big5"}}};
    const auto page = std::ranges::find(named, code_page, &Page::first);
    return decode_in_javascript(
        text, page == named.end() ? "windows-" + std::to_string(code_page) : page->second, true);
}

std::string from_windows_1252(std::string_view text) {
    return decode_leniently(text, "windows-1252");
}

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
    bytes.remove_suffix(bytes.size() % 2);
    return decode_leniently(bytes, is_big_endian ? "utf-16be" : "utf-16le");
}

}  // namespace sinew
#endif
