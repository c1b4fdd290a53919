#include "formats/gltf/container.hpp"

#include <limits>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "formats/gltf/gltf.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"

namespace sinew::gltf {
namespace {

constexpr std::string_view glb_magic = "glTF";
constexpr std::string_view json_chunk = "JSON";
constexpr std::string_view binary_chunk{"BIN\0", 4};
constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

/// Checks the header, and returns the length that it gives for the whole file.
std::size_t read_header(ByteView bytes) {
    ByteReader reader(bytes);
    reader.take(glb_magic.size(), 1, "the signature");
    const auto version = reader.read<std::uint32_t>("the version");
    if (version != 2) {
        throw Error(ErrorCode::unsupported, fmt::format("this is binary glTF {}.0", version),
                    "Export or convert it as glTF 2.0.", Place::at_byte(4));
    }
    const auto length = reader.read<std::uint32_t>("the file's length");
    if (length > bytes.size()) {
        throw damaged(
            fmt::format("the file is cut short: it has {} of its {} bytes", bytes.size(), length),
            Place::at_byte(bytes.size()));
    }
    return length;
}

void append_chunk(Bytes& file, std::string_view type, ByteView data, std::uint8_t filler) {
    append(file, static_cast<std::uint32_t>(padded(data.size())));
    append_bytes(file, as_bytes(type));
    append_bytes(file, data);
    file.resize(padded(file.size()), filler);
}

}  // namespace

bool recognises(ByteView bytes) {
    const std::string_view text = as_text(bytes);
    if (text.starts_with(glb_magic)) return true;
    if (!trim(text).starts_with('{')) return false;
    // Only `asset` is required, but a file that is cut short may have lost it.
    const auto has = [&](std::string_view key) { return text.find(key) != std::string_view::npos; };
    return has("\"asset\"") || has("\"accessors\"") || has("\"bufferViews\"") || has("\"scenes\"");
}

Container open_container(ByteView bytes) {
    if (!as_text(bytes).starts_with(glb_magic)) return {as_text(bytes), {}};

    ByteReader reader(bytes.first(read_header(bytes)));
    reader.take(header_size, 1, "the header");
    Container container;
    for (bool first = true; first || reader.remaining() >= chunk_header_size; first = false) {
        const auto length = reader.read<std::uint32_t>("a chunk's length");
        const std::string_view type = as_text(reader.take(4, 1, "a chunk's type"));
        if (first && type != json_chunk) {
            throw damaged("the first chunk is not JSON", Place::at_byte(header_size));
        }
        const ByteView data = reader.take(length, 1, "a chunk");
        if (first) container.json = as_text(data);
        if (type == binary_chunk && !container.binary) container.binary = data;
    }
    return container;
}

Bytes pack_glb(std::string_view json, ByteView binary) {
    const std::size_t length = header_size + chunk_header_size + padded(json.size()) +
                               (binary.empty() ? 0 : chunk_header_size + padded(binary.size()));
    if (length > std::numeric_limits<std::uint32_t>::max()) {
        throw Error(ErrorCode::mismatch, "a .glb cannot hold more than 4 GB", "Write a .gltf.");
    }
    Bytes file;
    file.reserve(length);
    append_bytes(file, as_bytes(glb_magic));
    append(file, std::uint32_t{2});
    append(file, static_cast<std::uint32_t>(length));
    append_chunk(file, json_chunk, as_bytes(json), ' ');
    if (!binary.empty()) append_chunk(file, binary_chunk, binary, 0);
    return file;
}

}  // namespace sinew::gltf
