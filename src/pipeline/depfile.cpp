#include "pipeline/depfile.hpp"

#include <set>

#include "model/messages.hpp"

namespace sinew {
namespace {

std::string escaped(const std::filesystem::path& path) {
    const std::u8string generic = path.generic_u8string();
    const std::size_t root_size = path.root_name().native().size();
    std::string text;
    for (const char8_t letter : generic) {
        // Make would run what follows a semicolon, and no escape for these suits both it and Ninja.
        if (letter < ' ' ||
            std::u8string_view(u8";|\\\x7F").find(letter) != std::u8string_view::npos) {
            throw Error(ErrorCode::mismatch, "a depfile cannot spell its name",
                        "Rename it without semicolons, bars, backslashes or control characters.",
                        {}, path);
        }
        if (letter == ' ' || letter == '#' || (letter == ':' && text.size() >= root_size))
            text += '\\';
        if (letter == '$') text += '$';
        text += static_cast<char>(letter);
    }
    return text;
}

}  // namespace

std::string depfile_text(const std::filesystem::path& target,
                         std::span<const std::filesystem::path> sources) {
    std::string text = escaped(target) + ":";
    std::set<std::string> listed;
    for (const std::filesystem::path& source : sources) {
        const std::string name = escaped(std::filesystem::absolute(source));
        if (listed.insert(name).second) text += " \\\n  " + name;
    }
    return text + "\n";
}

}  // namespace sinew
