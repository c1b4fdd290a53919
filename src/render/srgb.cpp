#include "render/srgb.hpp"

#include <cmath>

namespace sinew::render {

const Srgb& Srgb::tables() {
    static const Srgb instance;
    return instance;
}

Srgb::Srgb() {
    for (std::size_t byte = 0; byte < linear_.size(); ++byte) {
        const double coded = static_cast<double>(byte) / 255;
        linear_[byte] = static_cast<float>(
            coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4));
    }
    for (std::size_t step = 0; step < bytes_.size(); ++step) {
        const double linear = static_cast<double>(step) / steps;
        const double coded =
            linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
        bytes_[step] = static_cast<std::uint8_t>(std::lround(coded * 255));
    }
}

}  // namespace sinew::render
