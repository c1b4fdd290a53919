#include "formats/blend/blend.hpp"
#include "formats/table.hpp"
#include "formats/usd/usd.hpp"
#include "sinew/formats/table.hpp"

namespace sinew {

std::vector<FileFormat> file_formats() {
#ifdef SINEW_WITHOUT_BLENDER
    constexpr bool can_run_programs = false;
#else
    constexpr bool can_run_programs = true;
#endif
    std::vector<FileFormat> all;
    for (const Format& format : all_formats()) {
        const bool runs_program = format.read == blend::read || format.read == usd::read;
        const bool can_read = format.read != nullptr && (can_run_programs || !runs_program);
        all.push_back({format.name, format.extension, can_read, format.write != nullptr,
                       format.holds.is_weights_only, format.holds.compresses});
    }
    return all;
}

}  // namespace sinew
