#pragma once

#include <string_view>
#include <vector>

namespace sinew {

/// What this build of Sinew does with the files of one extension.
struct FileFormat {
    std::string_view name;       ///< Several extensions may share it.
    std::string_view extension;  ///< With its dot. Letter case does not matter.
    bool can_read = false;
    bool can_write = false;
    bool is_weights_only = false;  ///< It holds no mesh, skeleton or clip.
    bool compresses = false;       ///< It heeds `WriteOptions::compress`.
};

/// For a program's lists and file dialogs.
[[nodiscard]] std::vector<FileFormat> file_formats();

}  // namespace sinew
