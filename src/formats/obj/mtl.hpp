#pragma once

#include <string>
#include <vector>

#include "formats/input.hpp"
#include "formats/output.hpp"

namespace sinew::obj {

/// Adds the materials and images of the library that an `mtllib` line names.
void read_library(std::string_view name, Input& input, Character& character);

/// Adds a library and its images to `output`, and returns the library's file name.
/// `names` has the name to use for each material.
std::string write_library(const Character& character, const std::vector<std::string>& names,
                          Output& output);

}  // namespace sinew::obj
