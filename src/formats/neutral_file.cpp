#include "formats/neutral_file.hpp"

#include <fmt/format.h>

#include "io/json_properties.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t neutral_version = 1;

/// Leaves `rest` at the arrays.
Json parse_description(ByteView& rest, std::string_view magic, const Limits& limits) {
    ByteReader reader(rest);
    reader.take(magic.size(), 1, "the magic word");
    const auto version = reader.read<std::uint32_t>("the version");
    if (version != neutral_version) {
        throw Error(
            ErrorCode::unsupported,
            fmt::format("it came in version {} of the neutral file, and this program reads {}",
                        version, neutral_version),
            "Use the add-on and the programs of one release of Sinew.",
            Place::at_byte(magic.size()));
    }
    const auto length = reader.read<std::uint64_t>("the length of the description");
    const ByteView text = reader.take(length, 1, "the description");
    rest = rest.subspan(reader.offset());
    return Json::parse(as_text(text), limits);
}

}  // namespace

NeutralFile::NeutralFile(ByteView bytes, std::string_view magic, Input& input)
    : input_(input),
      arrays_(bytes),
      root_(parse_description(arrays_, magic, input.options().limits)) {}

ByteView NeutralFile::view(const Json& place, std::size_t stored_size,
                           std::size_t size_in_memory) const {
    if (!place) return {};
    const std::size_t start = place["start"].whole();
    const std::size_t size = place["bytes"].whole();
    if (start + size > arrays_.size()) place.fail("the array runs past the end of the file");
    if (size % stored_size != 0) place.fail("the array ends in the middle of an item");
    // Any number of places can name the same bytes.
    input_.budget().spend(size / stored_size, size_in_memory, "reading its arrays");
    return arrays_.subspan(start, size);
}

std::vector<Mat4> NeutralFile::matrices(const Json& place) const {
    const std::vector<Vec3> columns = array<Vec3, double>(place);
    if (columns.size() % 4 != 0) place.fail("the array ends in the middle of a matrix");
    std::vector<Mat4> result;
    result.reserve(columns.size() / 4);
    for (std::size_t at = 0; at < columns.size(); at += 4) {
        result.emplace_back(glm::dvec4(columns[at], 0), glm::dvec4(columns[at + 1], 0),
                            glm::dvec4(columns[at + 2], 0), glm::dvec4(columns[at + 3], 1));
    }
    return result;
}

std::vector<Property> NeutralFile::properties(const Json& owner) const {
    return read_properties(owner["properties"], input_.budget());
}

}  // namespace sinew
