#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace sinew::render {

/// Light adds up only in linear values, while pictures store sRGB bytes.
class Srgb {
public:
    static const Srgb& tables();

    [[nodiscard]] float decode(std::uint8_t byte) const { return linear_[byte]; }

    /// Clamps to the range from 0 to 1. NaN gives 0.
    [[nodiscard]] std::uint8_t encode(float linear) const {
        const float halves = linear > 0 ? std::min(linear, 1.0F) * (2 * steps) : 0;
        return bytes_[(static_cast<std::size_t>(halves) + 1) / 2];
    }

private:
    Srgb();

    /// Enough for every byte to survive decoding and encoding.
    static constexpr int steps = 8191;

    std::array<float, 256> linear_{};
    std::array<std::uint8_t, steps + 1> bytes_{};
};

}  // namespace sinew::render
