#pragma once

#include <span>
#include <vector>

#include "formats/steps.hpp"
#include "formats/table.hpp"
#include "sinew/pipeline/jobs.hpp"

/// The steps of a conversion that carry out its `TextureOptions`.
namespace sinew {

/// Throws `Error` with `ErrorCode::usage` at an option that cannot apply to the format.
void require_sound_textures(const Format& format, const ConvertOptions& options);

/// The inputs but those that are images to assign.
std::vector<InputFile> without_textures(std::span<const InputFile> inputs,
                                        const TextureOptions& options);

/// Assigns the images and generates tangents. Files from the disk join the character's.
void assign_textures(Character& character, std::span<const InputFile> inputs,
                     const ConvertOptions& options, Report& report);

/// Gives the images the size and the encoding for one output.
void encode_textures(Character& character, const Format& format, const ConvertOptions& options,
                     Report& report);

}  // namespace sinew
