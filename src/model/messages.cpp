#include "model/messages.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace sinew {

std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path text_path(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string in_quotes(std::string_view name) {
    std::size_t kept = 160;
    if (name.size() <= kept) return fmt::format("\"{}\"", name);
    // Cut between characters, not inside one.
    while (kept > 0 && (static_cast<unsigned char>(name[kept]) & 0xC0U) == 0x80U) --kept;
    return fmt::format("\"{}...\"", name.substr(0, kept));
}

std::string list_names(std::span<const std::string> names, std::size_t most) {
    std::string text;
    for (const std::string& name : names.first(std::min(most, names.size()))) {
        text += (text.empty() ? "" : ", ") + in_quotes(name);
    }
    if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
    return text;
}

Error damaged(std::string cause, Place place) {
    return {ErrorCode::damaged, std::move(cause),
            "The file is cut short or damaged: copy or export it again.", std::move(place)};
}

}  // namespace sinew
