#include "formats/gltf/filters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include <meshoptimizer.h>

#include "io/bytes.hpp"
#include "model/math.hpp"

namespace sinew::gltf {
namespace {

constexpr int exponent_limit = 100;
constexpr double mantissa_limit = 1 << 23;

/// The largest power of two of which `number`, which is not 0, is a multiple.
int lowest_bit(float number) {
    int exponent = 0;
    const auto mantissa =
        static_cast<std::uint32_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 24));
    return exponent - 24 + std::countr_zero(mantissa);
}

/// The codec stores differences between neighbours, so numbers should share an exponent. A finer
/// one costs every number a bit, and a number with one of its own costs some bytes.
int common_exponent(std::span<const float> numbers) {
    constexpr double exception_bits = 32;
    std::map<int, double> counts;
    for (const float number : numbers) {
        if (number != 0) ++counts[lowest_bit(number)];
    }
    double total = 0;
    for (const auto& [exponent, count] : counts) total += count;
    int best = 0;
    double least = std::numeric_limits<double>::infinity();
    double finer = 0;
    for (const auto& [exponent, count] : counts) {
        const double cost = finer * exception_bits - total * exponent;
        if (cost < least) best = exponent;
        least = std::min(least, cost);
        finer += count;
    }
    return std::clamp(best, -exponent_limit, exponent_limit);
}

}  // namespace

int exponent_below(double step) {
    return step > 0 ? std::clamp(std::ilogb(step), -exponent_limit, exponent_limit)
                    : -exponent_limit;
}

std::optional<Bytes> encode_exponential(std::span<const float> numbers) {
    const int common = common_exponent(numbers);
    Bytes bytes;
    bytes.reserve(numbers.size_bytes());
    for (const float number : numbers) {
        int exponent = common;
        double mantissa = std::ldexp(double{number}, -exponent);
        if (mantissa != std::floor(mantissa) || std::abs(mantissa) >= mantissa_limit) {
            exponent = lowest_bit(number);
            mantissa = std::ldexp(double{number}, -exponent);
        }
        if (std::abs(mantissa) >= mantissa_limit || std::abs(exponent) > exponent_limit) return {};
        const auto low = static_cast<std::uint32_t>(static_cast<std::int32_t>(mantissa));
        append(bytes, (low & 0xFFFFFFU) | (static_cast<std::uint32_t>(exponent) << 24U));
    }
    return bytes;
}

Quat round_rotation(const Quat& rotation, int bits) {
    const Quat unit = unit_or(rotation, no_rotation);
    if (bits > most_filter_bits) return glm::normalize(round_to_grid(unit, 1 - bits));
    const Vec4f single(unit.x, unit.y, unit.z, unit.w);
    std::array<std::int16_t, 4> key{};
    meshopt_encodeFilterQuat(key.data(), 1, sizeof(key), bits, &single.x);
    meshopt_decodeFilterQuat(key.data(), 1, sizeof(key));
    return glm::normalize(Quat(key[3], key[0], key[1], key[2]));
}

}  // namespace sinew::gltf
