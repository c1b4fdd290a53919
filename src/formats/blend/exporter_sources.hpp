#pragma once

#include <string_view>
#include <vector>

#include "sinew/model/basics.hpp"

namespace sinew::blend {

struct SourceFile {
    std::string_view name;
    ByteView bytes;
};

/// The Python package `sinew_blender`, which cmake/EmbedSources.cmake compiles in.
std::vector<SourceFile> exporter_sources();

}  // namespace sinew::blend
