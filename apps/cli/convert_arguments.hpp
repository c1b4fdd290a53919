#pragma once

#include "command.hpp"
#include "texture_arguments.hpp"

namespace sinew::cli {

struct LodArguments {
    std::optional<std::string> targets;
    std::optional<std::string> influences;
    bool has_files = false;

    void add_to(Command& command);
    void apply(ConvertOptions& options) const;
};

/// What `convert` and `batch` do to each character.
struct ConvertArguments {
    ConvertOptions plain;  ///< The options that need no parsing.
    LayoutArguments layout;
    TextureArguments textures;
    LodArguments lod;
    std::string limit_method = "fit";
    std::optional<std::string> tolerance;
    bool skips_check = false;
    std::vector<std::string> ranges;
    std::vector<std::string> renames;
    std::vector<std::string> mirrors;
    std::vector<std::string> events;
    std::string root_motion = "keep";
    bool thins = false;

    void add_to(Command& command);
    [[nodiscard]] ConvertOptions options(const ReadOptions& read) const;
};

}  // namespace sinew::cli
