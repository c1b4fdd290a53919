#pragma once

#include "sinew/formats/files.hpp"

namespace sinew::viewer {

/// Shows `inputs`, which may be none, until the window is closed. Throws `Error` with no display.
void run(std::vector<std::filesystem::path> inputs, const ReadOptions& options);

}  // namespace sinew::viewer
