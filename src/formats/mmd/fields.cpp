#include "formats/mmd/fields.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/messages.hpp"
#include "io/code_pages.hpp"

namespace sinew::mmd {

constexpr unsigned shift_jis = 932;

void Fields::fail(std::string_view fault) const {
    throw damaged(fmt::format("in {}, {}", list_, fault), Place::at_byte(reader_.offset()));
}

double Fields::real() {
    const auto number = read<float>();
    if (!std::isfinite(number)) fail("a number is not finite");
    return number;
}

Vec3 Fields::vector() {
    return Vec3{real(), real(), real()};
}

BoneMove Fields::bone_move() {
    const Vec3 translation = vector();
    const Vec3 imaginary = vector();
    return {translation, unit_or(Quat(real(), imaginary), no_rotation)};
}

float Fields::real_or_zero() {
    const auto number = read<float>();
    return std::isfinite(number) ? number : 0;
}

Vec3 Fields::vector_or_zero() {
    return Vec3{real_or_zero(), real_or_zero(), real_or_zero()};
}

std::string_view Fields::raw_name(std::size_t size) {
    const std::string_view field = take(size);
    return field.substr(0, field.find('\0'));
}

std::optional<std::string> Fields::try_decode(const Input& input, std::string_view raw) {
    return from_code_page(raw, input.options().code_page.value_or(shift_jis));
}

std::string Fields::decode_name(Input& input, std::string_view raw) {
    if (auto whole = try_decode(input, raw)) return std::move(*whole);
    if (auto start = try_decode(input, raw.substr(0, raw.size() - 1))) return std::move(*start);
    input.state_code_page(shift_jis);
    return input.decode(raw);
}

}  // namespace sinew::mmd
