#pragma once

#include <filesystem>

#include "sinew/pipeline/jobs.hpp"

namespace sinew {

struct PictureOptions {
    /// In pixels: from 1 to 4096 for a PNG, and to 2048 for a GIF.
    int width = 512;
    int height = 512;
    /// What a PNG shows. A GIF takes only the clip; with none, it shows the first clip that moves,
    /// or else a turntable.
    Moment moment;
};

/// Draws a valid character, with no display or GPU, as the `.png` or `.gif` that `path` names.
/// What cannot be shown goes into `report`. Throws `Error`, and then writes nothing.
/// None of `character.origin.files` is ever replaced.
void write_picture(const Character& character, const std::filesystem::path& path, Report& report,
                   const PictureOptions& options = {});

}  // namespace sinew
