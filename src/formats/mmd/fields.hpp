#pragma once

#include "formats/input.hpp"
#include "formats/mmd/rig.hpp"
#include "io/bytes.hpp"

namespace sinew::mmd {

/// Reads the fields that all three formats are made of. Errors name the list that it is in.
class Fields {
public:
    explicit Fields(Input& input) : input_(input), reader_(input.bytes()) {}

    [[nodiscard]] bool is_at_end() const { return reader_.remaining() == 0; }
    [[noreturn]] void fail(std::string_view fault) const;

    template <class Number>
    Number read() {
        return reader_.read<Number>(list_);
    }
    std::string_view take(std::uint64_t count, std::size_t size = 1) {
        return as_text(reader_.take(count, size, list_));
    }

    /// Reads a count of items that have `least_size` bytes or more, if there is room for them.
    template <class Number = std::uint32_t>
    std::size_t count(std::size_t least_size) {
        const auto items = read<Number>();
        ByteReader(reader_).take(items, least_size, list_);
        return items;
    }
    /// The same at the start of a list, whose name is such as "the bones".
    template <class Number = std::uint32_t>
    std::size_t begin(std::string_view list, std::size_t least_size) {
        list_ = list;
        return count<Number>(least_size);
    }

    double real();
    Vec3 vector();
    BoneMove bone_move();
    /// Editors leave NaN in normals and the like, where MMD shows no fault. It becomes 0.
    Vec3 vector_or_zero();
    float real_or_zero();

    /// A field of `size` bytes, up to its first NUL. What follows that is garbage.
    std::string_view raw_name(std::size_t size);
    std::string name(std::size_t size) { return decode_name(input_, raw_name(size)); }

    /// From Shift-JIS, or the user's code page. None if it is not in that.
    static std::optional<std::string> try_decode(const Input& input, std::string_view raw);
    /// The same, but a name may be cut inside its last character, or be damaged.
    static std::string decode_name(Input& input, std::string_view raw);

private:
    Input& input_;
    ByteReader reader_;
    std::string_view list_ = "the header";
};

}  // namespace sinew::mmd
