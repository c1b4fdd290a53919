#pragma once

#include "editor.hpp"

namespace sinew::python {

using OptionalClip = std::optional<Named<Clip>>;

/// The library names a clip by text, which is a name before it is a number.
inline std::optional<std::string> clip_text(const SharedEditor& editor, const OptionalClip& clip) {
    if (!clip) return {};
    if (const std::string* name = std::get_if<std::string>(&*clip)) return *name;
    const Reference<Clip> found = find(editor, *clip);
    for (const std::string& text : {std::to_string(found.index), found.get().name}) {
        if (find_clip(editor->get(), text) == found.index) return text;
    }
    throw Error(ErrorCode::usage, "other clips have this one's name and number as their names",
                "Rename it.");
}

}  // namespace sinew::python
