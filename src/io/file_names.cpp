#include "io/file_names.hpp"

#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include "io/bytes.hpp"
#include "io/text.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten/em_js.h>

// JavaScript has Unicode's tables already, and utf8proc's would add 75 kB to each download.
// clang-format off
EM_JS(std::size_t, sinew_fold_name, (const char* name, char* out, std::size_t room), {
    const folded = UTF8ToString(name).toUpperCase().toLowerCase().normalize();
    return new TextEncoder().encodeInto(folded, HEAPU8.subarray(out >>> 0, (out >>> 0) + room)).written;
})
// clang-format on
#endif

namespace sinew {

std::string folded_name(std::string_view name) {
    const std::string text = to_utf8(name);
#ifdef __EMSCRIPTEN__
    std::string folded(3 * text.size(), '\0');
    folded.resize(sinew_fold_name(text.c_str(), folded.data(), folded.size()));
    return folded;
#else
    utf8proc_uint8_t* folded = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(as_bytes(text).data(), std::ssize(text), &folded,
                     static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
    const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
    return size < 0 ? text : std::string(folded, folded + size);
#endif
}

}  // namespace sinew
