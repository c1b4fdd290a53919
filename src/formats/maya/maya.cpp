#include "formats/maya/maya.hpp"

#include "formats/maya/binary/chunks.hpp"
#include "formats/maya/read/read_scene.hpp"
#include "formats/maya/write/in_place.hpp"
#include "formats/maya/write/write_scene.hpp"
#include "io/bytes.hpp"
#include "io/files.hpp"

namespace sinew::maya {

bool recognises(ByteView bytes) {
    return is_ascii_scene(as_text(bytes));
}

bool recognises_binary(ByteView bytes) {
    return is_binary_scene(bytes);
}

Character read(Input& input) {
    return read_scene(Graph(input));
}

void write(const Character& character, Output& output) {
    const auto* original = std::any_cast<OriginalScene>(&character.origin.record);
    if (original != nullptr && is_binary_scene(*original->bytes)) {
        output.report.warn("rig-not-kept",
                           "a .ma from a .mb is a new scene without the original's controls and "
                           "history; write a .mb to replace only its weights");
    } else if (original != nullptr) {
        if (differs_only_in_skins(*original, character))
            return output.add(output.path, replace_weights(*original, character, output.report));
        output.report.warn("rig-not-kept",
                           "more than weights has changed, so this is a new scene without the "
                           "original's controls and history");
        if (!character.origin.files.empty() &&
            is_same_file(output.path, character.origin.files[0])) {
            throw Error(
                ErrorCode::usage,
                "more than weights has changed, so the scene would lose its controls and history",
                "Give -o and another name, to write a new scene.");
        }
    }
    output.add_text(output.path, write_scene(character, output));
}

void write_binary(const Character& character, Output& output) {
    const auto* original = std::any_cast<OriginalScene>(&character.origin.record);
    const bool has_source = original != nullptr && is_binary_scene(*original->bytes);
    if (!has_source || !differs_only_in_skins(*original, character)) {
        throw Error(ErrorCode::usage,
                    has_source ? "more than weights has changed, and only they can go into a .mb"
                               : "a .mb is written only to put new weights into a .mb that is read",
                    "Write a .ma, which Maya opens too.");
    }
    output.add(output.path, replace_weights(*original, character, output.report));
}

}  // namespace sinew::maya
