#pragma once

#include <filesystem>
#include <optional>

#include "sinew/model/character.hpp"
#include "sinew/model/error.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

struct PictureOptions {
    /// In pixels: from 1 to 4096 for a PNG, and to 2048 for a GIF.
    int width = 512;
    int height = 512;
    /// Into `Character::clips`. With none, a PNG shows the stored pose, and a GIF shows the first
    /// clip that moves or else a turntable.
    std::optional<Index> clip;
    /// The moment of `clip` that a PNG shows.
    double seconds = 0;
};

/// Draws a valid character, with no display or GPU, as the `.png` or `.gif` that `path` names.
/// What cannot be shown goes into `report`. Throws `Error`, and then writes nothing.
/// None of `character.origin.files` is ever replaced.
void write_picture(const Character& character, const std::filesystem::path& path, Report& report,
                   const PictureOptions& options = {});

}  // namespace sinew
