#include "io/bytes.hpp"

#include <memory>

#include <fmt/core.h>
#include <libdeflate.h>

#include "model/messages.hpp"

namespace sinew {

void ByteReader::fail(std::uint64_t count, std::size_t item_size, std::string_view what) const {
    throw damaged(
        fmt::format("the data ends inside {}: {:.0f} bytes are needed and {} are left", what,
                    static_cast<double>(count) * static_cast<double>(item_size), remaining()),
        Place::at_byte(offset_));
}

bool inflate_zlib(ByteView compressed, std::span<std::uint8_t> out) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    return libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(),
                                      out.data(), out.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace sinew
