#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

/// A binary range coder with adaptive probabilities. The encoder and the decoder have the same
/// `code`, which takes a value and returns it, so one function describes a stream for both.
namespace sinew::runtime {

/// The chance that a bit is 0. It learns quickly at first, and then steadily.
struct BitModel {
    std::uint16_t chance = 0x8000;  ///< Out of 65,536.
    std::uint16_t seen = 0;

    /// The last of a range of codes that stands for a 0.
    [[nodiscard]] std::uint32_t split(std::uint32_t low, std::uint32_t high) const {
        return low + static_cast<std::uint32_t>((std::uint64_t{high - low} * chance) >> 16U);
    }

    void learn(bool bit) {
        const int goal = bit ? 64 : 0xFFC0;
        chance = static_cast<std::uint16_t>(chance + (goal - chance) / (seen + 2));
        if (seen < 60) ++seen;
    }
};

class RangeEncoder {
public:
    bool code(BitModel& model, bool bit) {
        const std::uint32_t split = model.split(low_, high_);
        (bit ? low_ : high_) = split + (bit ? 1 : 0);
        model.learn(bit);
        for (; (low_ ^ high_) >> 24U == 0; low_ <<= 8U, high_ = high_ << 8U | 0xFFU)
            bytes_.push_back(static_cast<std::uint8_t>(low_ >> 24U));
        return bit;
    }

    std::vector<std::uint8_t> finish() {
        for (int byte = 0; byte < 4; ++byte, low_ <<= 8U)
            bytes_.push_back(static_cast<std::uint8_t>(low_ >> 24U));
        return std::move(bytes_);
    }

private:
    std::uint32_t low_ = 0;
    std::uint32_t high_ = 0xFFFFFFFF;
    std::vector<std::uint8_t> bytes_;
};

class RangeDecoder {
public:
    explicit RangeDecoder(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
        for (int byte = 0; byte < 4; ++byte) take_byte();
    }

    bool code(BitModel& model, bool /*unknown*/) {
        const std::uint32_t split = model.split(low_, high_);
        const bool bit = code_ > split;
        (bit ? low_ : high_) = split + (bit ? 1 : 0);
        model.learn(bit);
        for (; (low_ ^ high_) >> 24U == 0; low_ <<= 8U, high_ = high_ << 8U | 0xFFU) take_byte();
        return bit;
    }

    /// Whether it has run past the end, and goes on with zeros.
    [[nodiscard]] bool is_exhausted() const { return next_ > bytes_.size(); }

private:
    void take_byte() {
        code_ = code_ << 8U | (next_ < bytes_.size() ? bytes_[next_] : 0U);
        ++next_;
    }

    std::span<const std::uint8_t> bytes_;
    std::size_t next_ = 0;
    std::uint32_t low_ = 0;
    std::uint32_t high_ = 0xFFFFFFFF;
    std::uint32_t code_ = 0;
};

/// A number of a few bits, from the highest, each by those before it.
template <unsigned Bits>
struct SymbolModel {
    template <class Coder>
    std::uint32_t code(Coder& coder, std::uint32_t symbol) {
        std::uint32_t node = 1;
        for (unsigned bit = Bits; bit-- > 0;)
            node = 2 * node + (coder.code(nodes[node], (symbol >> bit & 1U) != 0) ? 1 : 0);
        return node - (1U << Bits);
    }

    std::array<BitModel, std::size_t{1} << Bits> nodes;
};

/// Any number: whether it is 0, its width in bits, and then those bits. Only the first two of them
/// are modelled.
struct NumberModel {
    template <class Coder>
    std::uint32_t code(Coder& coder, std::uint32_t number) {
        if (!coder.code(is_not_zero, number != 0)) return 0;
        const std::uint32_t rest = width.code(coder, std::bit_width(number >> 1U));
        std::uint32_t known = 1;
        for (std::uint32_t bit = rest; bit-- > 0;) {
            BitModel even;
            BitModel& model = known < 4 && rest < leading.size() ? leading[rest][known - 1] : even;
            known = 2 * known + (coder.code(model, (number >> bit & 1U) != 0) ? 1 : 0);
        }
        return known;
    }

    BitModel is_not_zero;
    SymbolModel<5> width;
    std::array<std::array<BitModel, 3>, 10> leading;
};

}  // namespace sinew::runtime
