#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// How the files of one character are named: `hero.mesh`, `hero.1.mesh`, `hero.run.skeleton_anim`.
namespace sinew::book {

/// What follows the stem for a part: `.mesh` for part 0, `.1.mesh` for part 1.
std::string part_ending(std::size_t part, std::string_view extension);

/// Of the `names` in a folder, those of the further clips of `stem`, sorted. A file with a mesh of
/// its own, as `hero.old.skeleton_anim` has in `hero.old.mesh`, is another character's.
std::vector<std::string> further_clip_files(const std::string& stem,
                                            const std::vector<std::string>& names);

}  // namespace sinew::book
