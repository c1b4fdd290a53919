#include "formats/blend/blend.hpp"
#include "formats/blend/can_read.hpp"
#include "formats/table.hpp"
#include "sinew/formats/table.hpp"

namespace sinew {

std::vector<FileFormat> file_formats() {
    std::vector<FileFormat> all;
    for (const Format& format : all_formats()) {
        const bool can_read =
            format.read == blend::read ? blend::can_read() : format.read != nullptr;
        all.push_back({format.name, format.extension, can_read, format.write != nullptr,
                       format.holds.is_weights_only, format.holds.compresses});
    }
    return all;
}

}  // namespace sinew
