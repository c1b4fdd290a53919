#pragma once

#include "command.hpp"

namespace sinew::cli {

/// What `convert` and `batch` do to textures.
struct TextureArguments {
    std::vector<std::string> assignments;
    std::optional<unsigned> size;
    std::optional<std::string> format;
    bool are_external = false;
    bool tangents = false;

    void add_to(Command& command);
    void fill(ConvertOptions& options) const;
};

}  // namespace sinew::cli
