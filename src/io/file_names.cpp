#include "io/file_names.hpp"

#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include "io/bytes.hpp"
#include "io/text.hpp"

namespace sinew {

std::string folded_name(std::string_view name) {
    const std::string text = to_utf8(name);
    utf8proc_uint8_t* folded = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(as_bytes(text).data(), std::ssize(text), &folded,
                     static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
    const std::unique_ptr<void, void (*)(void*)> owner(folded, std::free);
    return size < 0 ? text : std::string(folded, folded + size);
}

}  // namespace sinew
