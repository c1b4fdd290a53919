#include "formats/blend/neutral.hpp"

#include "formats/blend/blend.hpp"

namespace sinew::blend {

bool recognises(ByteView bytes) {
    const std::string_view text = as_text(bytes);
    return text.starts_with("BLENDER") || text.starts_with("\x1F\x8B\x08") ||
           text.starts_with("\x28\xB5\x2F\xFD");
}

bool recognises_neutral(ByteView bytes) {
    return as_text(bytes).starts_with(neutral_magic);
}

Character read_neutral(Input& input) {
    return read_character(NeutralFile(input.bytes(), neutral_magic, input));
}

}  // namespace sinew::blend
