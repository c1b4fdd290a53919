#include "formats/usd/package.hpp"

#include "base/messages.hpp"
#include "formats/usd/usd.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"

namespace sinew::usd {
namespace {

constexpr std::string_view member_signature = "PK\3\4";
constexpr std::string_view entry_signature = "PK\1\2";
constexpr std::string_view end_signature = "PK\5\6";
constexpr std::size_t member_header_size = 30;
constexpr std::size_t end_record_size = 22;

bool starts_with_layer(std::string_view zip) {
    if (!zip.starts_with(member_signature) || zip.size() < member_header_size) return false;
    const std::string name =
        lower_case(zip.substr(member_header_size, load<std::uint16_t>(&as_bytes(zip)[26])));
    return name.ends_with(".usd") || name.ends_with(".usda") || name.ends_with(".usdc");
}

void check_member(ByteReader& reader) {
    const Place place = Place::at_byte(reader.offset());
    const ByteView header = reader.take(member_header_size, 1, "a member's header");
    const std::string name =
        to_utf8(as_text(reader.take(load<std::uint16_t>(&header[26]), 1, "a member's name")));
    if (load<std::uint16_t>(&header[8]) != 0) {
        throw Error(ErrorCode::unsupported,
                    in_quotes(name) + " is compressed, which a .usdz does not allow",
                    "Unpack it, or pack it again with usdzip.", place);
    }
    reader.take(load<std::uint16_t>(&header[28]), 1, "a member's padding");
    const ByteView content = reader.take(load<std::uint32_t>(&header[18]), 1, in_quotes(name));
    // Some writers leave the checksum at zero.
    const auto checksum = load<std::uint32_t>(&header[14]);
    if (checksum != 0 && checksum != crc32(content))
        throw damaged(in_quotes(name) + " does not match its checksum", place);
}

/// What a member's header and its entry in the directory have in common.
Bytes describe_member(const MemoryFile& member, std::size_t extra_size) {
    Bytes fields;
    // The version, no flags, no compression, and midnight on 1 January 1980.
    for (const int field : {10, 0, 0, 0, 0x21}) append(fields, static_cast<std::uint16_t>(field));
    append(fields, crc32(member.bytes));
    append(fields, static_cast<std::uint32_t>(member.bytes.size()));
    append(fields, static_cast<std::uint32_t>(member.bytes.size()));
    append(fields, static_cast<std::uint16_t>(member.name.size()));
    append(fields, static_cast<std::uint16_t>(extra_size));
    return fields;
}

}  // namespace

std::string_view layer_extension(ByteView bytes) {
    const std::string_view text = as_text(bytes);
    if (text.starts_with("#usda ")) return ".usda";
    if (text.starts_with("PXR-USDC")) return ".usdc";
    return starts_with_layer(text) ? ".usdz" : "";
}

bool recognises(ByteView bytes) {
    return !layer_extension(bytes).empty();
}

void check_package(ByteView bytes) {
    ByteReader reader(bytes);
    const auto rest = [&] { return as_text(bytes.subspan(reader.offset())); };
    while (rest().starts_with(member_signature)) check_member(reader);
    const std::size_t end = rest().rfind(end_signature);
    if (!rest().starts_with(entry_signature) || end == std::string_view::npos ||
        rest().size() - end < end_record_size)
        throw damaged("the package lacks its directory", Place::at_byte(reader.offset()));
}

Bytes make_package(std::span<const MemoryFile> members) {
    constexpr std::size_t alignment = 64;
    constexpr std::uint16_t padding_id = 0x1986;
    Bytes zip;
    Bytes directory;
    for (const MemoryFile& member : members) {
        // An extra field, of an id, a length and zeros, brings the content to a boundary.
        const std::size_t unpadded = zip.size() + member_header_size + member.name.size() + 4;
        const std::size_t padding = (alignment - unpadded % alignment) % alignment;

        append_bytes(directory, as_bytes(entry_signature));
        append(directory, std::uint16_t{10});
        append_bytes(directory, describe_member(member, 0));
        directory.resize(directory.size() + 10);  // No comment, disk number or attributes.
        append(directory, static_cast<std::uint32_t>(zip.size()));
        append_bytes(directory, as_bytes(member.name));

        append_bytes(zip, as_bytes(member_signature));
        append_bytes(zip, describe_member(member, 4 + padding));
        append_bytes(zip, as_bytes(member.name));
        append(zip, padding_id);
        append(zip, static_cast<std::uint16_t>(padding));
        zip.resize(zip.size() + padding);
        append_bytes(zip, member.bytes);
    }
    if (zip.size() >= UINT32_MAX || members.size() >= UINT16_MAX) {
        throw Error(ErrorCode::too_large, "a .usdz holds at most 4 GiB, in 65,534 files",
                    "Write a .usda, or give a smaller --texture-size.");
    }
    const auto directory_start = static_cast<std::uint32_t>(zip.size());
    append_bytes(zip, directory);
    append_bytes(zip, as_bytes(end_signature));
    append(zip, std::uint32_t{0});
    append(zip, static_cast<std::uint16_t>(members.size()));
    append(zip, static_cast<std::uint16_t>(members.size()));
    append(zip, static_cast<std::uint32_t>(directory.size()));
    append(zip, directory_start);
    append(zip, std::uint16_t{0});
    return zip;
}

}  // namespace sinew::usd
