#pragma once

#include <bit>
#include <string_view>
#include <variant>
#include <vector>

#include "model/budget.hpp"
#include "sinew/model/basics.hpp"
#include "sinew/model/error.hpp"

namespace sinew::fbx {

/// Numbers as the file holds them. They are unpacked only if something reads them.
struct Array {
    static constexpr char as_text = 't';

    ByteView data;
    std::uint32_t count = 0;
    char type = as_text;  ///< Or the binary form's letter: b, c, i, l, f or d.
    bool is_deflated = false;
    bool is_big_endian = false;
};

/// Text also stands for raw bytes, and for the single letters of version 6100.
using Value = std::variant<std::int64_t, double, std::string_view, Array>;

/// One node of the file's tree. It points into the file's bytes, which must outlive it.
struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;
    std::size_t position = 0;  ///< A line in a text file, or else a byte.
    bool is_text = false;

    /// The first child of that name, or an empty record.
    const Record& operator[](std::string_view child) const;
    [[nodiscard]] bool exists() const { return !name.empty(); }

    /// The value at `index`, or the fallback if it is missing or of another kind.
    [[nodiscard]] std::string_view text(std::size_t index = 0) const;
    [[nodiscard]] double number(std::size_t index = 0, double fallback = 0) const;
    [[nodiscard]] std::int64_t integer(std::size_t index = 0, std::int64_t fallback = 0) const;

    [[nodiscard]] Place place() const;
};

/// A record's numbers, whether they are an array of any type or a run of single values.
std::vector<double> read_reals(const Record& record, Budget& budget);
std::vector<std::int64_t> read_integers(const Record& record, Budget& budget);

/// The bytes of one element of a binary array, or 0 if `type` names no array.
std::size_t element_size(char type);

/// A number of the text form, which spells infinity and NaN in several ways.
std::optional<double> parse_real(std::string_view word);

struct Document {
    std::int64_t version = 0;
    Record root;
};

bool is_binary(ByteView bytes);
Document parse_binary(ByteView bytes, const Limits& limits);

bool is_text(ByteView bytes);
Document parse_text(ByteView bytes, const Limits& limits);

/// Throws for a version before 6100.
void require_supported(std::int64_t version, const Place& place);

/// Throws if `depth` is past the limit.
void require_shallow(std::size_t depth, const Limits& limits, const Place& place);

}  // namespace sinew::fbx
