#pragma once

#include <type_traits>
#include <vector>

#include "formats/input.hpp"
#include "io/bytes.hpp"
#include "io/json.hpp"

namespace sinew {

/// What Blender or OpenUSD hands to Sinew, which is private to one release. It has a magic word, a
/// u32 version, a u64 length, that much JSON, and then arrays, which the JSON names as
/// `{"start", "bytes"}`. Numbers are little-endian.
class NeutralFile {
public:
    /// `bytes` must outlive this.
    NeutralFile(ByteView bytes, std::string_view magic, Input& input);

    [[nodiscard]] const Json& root() const { return root_; }
    [[nodiscard]] Input& input() const { return input_; }

    /// The items of an array, each a number or a GLM vector, and stored as `Stored` numbers.
    /// An array that is not there is empty.
    template <class Item, class Stored>
    [[nodiscard]] std::vector<Item> array(const Json& place) const {
        constexpr bool is_number = std::is_arithmetic_v<Item>;
        std::size_t parts = 1;
        if constexpr (!is_number) parts = Item::length();
        const ByteView bytes = view(place, parts * sizeof(Stored), sizeof(Item));
        std::vector<Item> items(bytes.size() / (parts * sizeof(Stored)));
        const std::uint8_t* at = bytes.data();
        for (Item& item : items) {
            for (std::size_t part = 0; part < parts; ++part, at += sizeof(Stored)) {
                if constexpr (is_number) {
                    item = load<Stored>(at);
                } else {
                    item[static_cast<int>(part)] = load<Stored>(at);
                }
            }
        }
        return items;
    }

    [[nodiscard]] std::vector<Mat4> matrices(const Json& place) const;

    /// The custom properties of something in the description.
    [[nodiscard]] std::vector<Property> properties(const Json& owner) const;

private:
    [[nodiscard]] ByteView view(const Json& place, std::size_t stored_size,
                                std::size_t size_in_memory) const;

    Input& input_;
    ByteView arrays_;
    Json root_;
};

}  // namespace sinew
