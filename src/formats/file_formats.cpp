#include "formats/table.hpp"
#include "sinew/formats/table.hpp"

namespace sinew {

std::vector<FileFormat> file_formats() {
    std::vector<FileFormat> all;
    for (const Format& format : all_formats()) {
        all.push_back({format.name, format.extension, format.read != nullptr,
                       format.write != nullptr, format.holds.is_weights_only,
                       format.holds.compresses});
    }
    return all;
}

}  // namespace sinew
