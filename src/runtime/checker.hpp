#pragma once

#include <algorithm>

#include "sinew/runtime/asset.hpp"

namespace sinew::runtime {

/// Vouches for the arrays of an untrusted file. No item may be read before `holds` has passed it.
class Checker {
public:
    explicit Checker(std::span<const std::uint8_t> file) : file_(file), unclaimed_(file.size()) {}

    /// Whether the items are aligned and inside the file. Ask once for each array: together they
    /// may not exceed the file, so that sharing cannot make a small file slow to check.
    template <class Item>
    [[nodiscard]] bool holds(const Array<Item>& array) {
        const std::uint64_t start = std::uint64_t{place_of(&array)} + array.offset;
        const std::uint64_t size = std::uint64_t{array.count} * sizeof(Item);
        if (start % alignof(Item) != 0 || start + size > file_.size() || size > unclaimed_)
            return fail(&array);
        unclaimed_ -= size;
        return true;
    }

    /// Returns `is_sound`, and remembers the first `field` that was not.
    template <class Field>
    [[nodiscard]] bool require(bool is_sound, const Field& field) {
        return is_sound || fail(&field);
    }

    /// The byte at which the first fault was found.
    [[nodiscard]] std::size_t fault() const { return fault_; }

private:
    [[nodiscard]] std::size_t place_of(const void* field) const {
        return static_cast<std::size_t>(static_cast<const std::uint8_t*>(field) - file_.data());
    }

    bool fail(const void* field) {
        if (fault_ == 0) fault_ = place_of(field);
        return false;
    }

    std::span<const std::uint8_t> file_;
    std::uint64_t unclaimed_;
    std::size_t fault_ = 0;
};

/// Whether `array` is in the file, and each of its items passes `check`.
template <class Item, class Check>
bool check_each(Checker& checker, const Array<Item>& array, const Check& check) {
    return checker.holds(array) && std::ranges::all_of(array, check);
}

/// Whether no use of the record can read or write out of bounds. The asset's skeleton and its
/// stored morph weights must have passed already.
bool check_mesh(Checker& checker, const Asset& asset, const Mesh& mesh);
bool check_clip(Checker& checker, const Asset& asset, const Clip& clip);

/// The table of sections alone. It comes first, since a section that this runtime does not know may
/// change what the rest must hold.
Status check_section_table(Checker& checker, const Asset& asset);

/// The content of the sections. All else must have passed.
Status check_sections(Checker& checker, const Asset& asset);

}  // namespace sinew::runtime
