#include "formats/vrm/references.hpp"

namespace sinew::vrm {
namespace {

std::size_t translate_part(json& part, const Lookup& lookup) {
    if (!part.is_structured()) return 0;
    std::size_t lost = 0;
    bool is_kept = true;
    for (const auto& member : part.items()) {
        const std::string& key = member.key();
        json& value = member.value();
        if (key == "extras" || value.is_null()) continue;
        if (value.is_structured()) {
            lost += translate_part(value, lookup);
        } else if (avatar::is_node_key(key) || key == "material") {
            value = lookup(key, value);
            lost += value.is_null() ? 1 : 0;
            // A spring can do without its centre.
            is_kept = is_kept && (!value.is_null() || key == "center");
        }
    }
    if (!is_kept) part = nullptr;
    return lost;
}

}  // namespace

std::size_t translate_references(json& extensions, const Lookup& lookup) {
    std::size_t lost = 0;
    for (const auto& extension : extensions.items()) {
        if (is_consortium_extension(extension.key()))
            lost += translate_part(extension.value(), lookup);
    }
    return lost;
}

}  // namespace sinew::vrm
