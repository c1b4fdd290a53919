#include "formats/fbx/curves.hpp"

#include <algorithm>
#include <cmath>

#include "formats/fbx/tangents.hpp"
#include "model/messages.hpp"

namespace sinew::fbx {
namespace {

/// A letter is text, or in some binary files its character code.
char letter_at(const Record& record, std::size_t index) {
    const std::string_view text = record.text(index);
    return text.empty() ? static_cast<char>(record.integer(index)) : text[0];
}

Extrapolation read_extrapolation(const Record& record) {
    using enum Extrapolation::Mode;
    const std::int64_t count = record["Repetition"].integer(0, -1);
    switch (letter_at(record["Type"], 0)) {
        case 'K':
            return {slope, count};
        case 'R':
            return {repeat, count};
        case 'M':
            return {mirror, count};
        case 'A':
            return {repeat_with_offset, count};
        default:
            return {};
    }
}

void finish(Curve& curve, std::span<const KeyAttributes> attributes, const Record& record) {
    if (!std::ranges::is_sorted(curve.keys, {}, &CurveKey::time)) {
        throw damaged("the keys are not in order of time", record.place());
    }
    for (const CurveKey& key : curve.keys) {
        if (!std::isfinite(key.value))
            throw damaged("a key is not a finite number", record.place());
    }
    solve_tangents(curve, attributes);
    curve.before = read_extrapolation(record["Pre-Extrapolation"]);
    curve.after = read_extrapolation(record["Post-Extrapolation"]);
}

/// The bits of each float in `KeyAttrDataFloat`. From version 7200, text has them as integers.
std::vector<std::uint32_t> read_float_bits(Record record, std::int64_t version, Budget& budget) {
    auto* array = record.values.empty() ? nullptr : std::get_if<Array>(record.values.data());
    if (array != nullptr && array->type == 'f') array->type = 'i';
    const bool holds_bits =
        array != nullptr && (array->type == 'i' || (record.is_text && version >= 7200));

    std::vector<std::uint32_t> bits;
    for (const double number : read_reals(record, budget)) {
        const bool is_whole = std::abs(number) < 1e10 && number == std::floor(number);
        bits.push_back(holds_bits && is_whole
                           ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number))
                           : std::bit_cast<std::uint32_t>(static_cast<float>(number)));
    }
    return bits;
}

KeyAttributes unpack_attributes(std::uint32_t flags, std::span<const std::uint32_t> bits) {
    KeyAttributes attributes{flags};
    for (std::size_t index = 0; index < 3; ++index) {
        const auto number = std::bit_cast<float>(bits[index]);
        attributes.data[index] = std::isfinite(number) ? number : 0;
    }
    if ((flags & key_flag::tcb) != 0) return attributes;
    if ((flags & key_flag::weighted_right) != 0)
        attributes.right_weight = (bits[2] & 0xFFFFU) / 1e4;
    if ((flags & key_flag::weighted_next_left) != 0)
        attributes.next_left_weight = (bits[2] >> 16U) / 1e4;
    return attributes;
}

/// Reads the flat list that holds a version 6100 curve.
class KeyList {
public:
    explicit KeyList(const Record& record) : record_(record) {}

    [[nodiscard]] bool at_end() const { return next_ >= record_.values.size(); }

    std::int64_t ticks() { return record_.integer(take_number()); }
    double number() { return record_.number(take_number()); }

    KeyAttributes attributes() {
        switch (letter()) {
            case 'L':
                return {};
            case 'C':
                return {key_flag::constant | (letter() == 'n' ? key_flag::constant_next : 0)};
            case 'U':
                return cubic_attributes();
            default:
                throw damaged("a key is of no known kind", record_.place());
        }
    }

private:
    std::size_t take_number() {
        if (at_end() || !record_.text(next_).empty()) {
            throw damaged("the list of keys lacks a number", record_.place());
        }
        return next_++;
    }

    /// Zero if no letter follows, as in files that leave a mode out.
    char letter() { return record_.text(next_).empty() ? '\0' : record_.text(next_++)[0]; }

    KeyAttributes cubic_attributes() {
        const char mode = letter();
        if (mode == 't') return {key_flag::cubic | key_flag::tcb, {number(), number(), number()}};

        KeyAttributes attributes{key_flag::cubic | key_flag::time_independent |
                                 key_flag::no_overshoot};
        if (mode == 's' || mode == 'b')
            attributes = {key_flag::cubic | key_flag::user, {number(), number()}};
        if (mode == 'd') number();
        if (mode == 'p' || mode == 'q') {
            attributes.data = {number(), number()};
            read_weights(attributes);
        }
        read_weights(attributes);
        return attributes;
    }

    void read_weights(KeyAttributes& attributes) {
        const char mode = letter();
        if (mode == 'a' || mode == 'r') attributes.right_weight = number();
        if (mode == 'a' || mode == 'l') attributes.next_left_weight = number();
    }

    const Record& record_;
    std::size_t next_ = 0;
};

}  // namespace

Curve read_curve(const Record& record, std::int64_t version, const Settings& settings,
                 Budget& budget) {
    const std::vector<std::int64_t> ticks = read_integers(record["KeyTime"], budget);
    const std::vector<double> values = read_reals(record["KeyValueFloat"], budget);
    const std::vector<std::int64_t> flags = read_integers(record["KeyAttrFlags"], budget);
    const std::vector<std::int64_t> run_lengths = read_integers(record["KeyAttrRefCount"], budget);
    const std::vector<std::uint32_t> bits =
        read_float_bits(record["KeyAttrDataFloat"], version, budget);
    if (values.size() != ticks.size() || run_lengths.size() > flags.size() ||
        bits.size() < 4 * run_lengths.size()) {
        throw damaged("the curve's arrays differ in length", record.place());
    }

    budget.spend(ticks.size(), sizeof(CurveKey), "the animation curves");
    Curve curve;
    curve.keys.reserve(ticks.size());
    for (std::size_t key = 0; key < ticks.size(); ++key) {
        curve.keys.push_back({settings.seconds(ticks[key]), values[key]});
    }
    std::vector<KeyAttributes> attributes;
    attributes.reserve(ticks.size());
    for (std::size_t run = 0; run < run_lengths.size(); ++run) {
        const auto length =
            std::min(static_cast<std::size_t>(run_lengths[run]), ticks.size() - attributes.size());
        attributes.insert(attributes.end(), length,
                          unpack_attributes(static_cast<std::uint32_t>(flags[run]),
                                            std::span(bits).subspan(4 * run, 4)));
    }
    attributes.resize(ticks.size(), attributes.empty() ? KeyAttributes{} : attributes.back());
    finish(curve, attributes, record);
    return curve;
}

Curve read_channel_curve(const Record& channel, const Settings& settings) {
    Curve curve;
    std::vector<KeyAttributes> attributes;
    for (KeyList list(channel["Key"]); !list.at_end();) {
        curve.keys.push_back({settings.seconds(list.ticks()), list.number()});
        attributes.push_back(list.attributes());
    }
    finish(curve, attributes, channel);
    return curve;
}

}  // namespace sinew::fbx
