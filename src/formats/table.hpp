#pragma once

#include <filesystem>
#include <string_view>

#include "formats/input.hpp"
#include "formats/output.hpp"

namespace sinew {

/// One row for each file extension. A format that cannot be read or written has null there.
struct Format {
    std::string_view name;
    std::string_view extension;
    bool (*recognises)(ByteView bytes);
    Character (*read)(Input& input);
    void (*write)(const Character& character, Output& output);
    /// Whether its reader takes further inputs of its own format as parts of one character.
    bool has_companions = false;
    /// Whether its writer can do without a mesh, given weight sets.
    bool takes_weight_sets = false;
};

/// By content. Throws `Error`, saying what the content is if that can be told.
const Format& format_to_read(ByteView bytes);

/// By extension. Throws `Error` with `ErrorCode::usage`, listing the choices.
const Format& format_to_write(const std::filesystem::path& path);

}  // namespace sinew
