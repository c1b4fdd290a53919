#pragma once

#include <span>
#include <string>

#include "sinew/model/character.hpp"
#include "sinew/model/report.hpp"

namespace sinew {

/// Whether the clip lasts any time, and any of its values changes.
bool moves(const Clip& clip);

/// Times in a clip: its frames and both ends, or `most` of them spread evenly. `most` is 2 or more.
std::vector<double> frame_times(const Clip& clip, std::size_t most);

/// Moves the clips of `source` to `character`, matching nodes and morphs by name. Throws `Error`
/// if a match is ambiguous, or if nothing that they move is found.
void add_clips(Character& character, Character source, Report& report);

/// Keeps only the clips that these names or numbers give, in that order.
void keep_clips(Character& character, std::span<const std::string> names_or_numbers);

}  // namespace sinew
