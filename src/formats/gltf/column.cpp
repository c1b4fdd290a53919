#include <cstring>

#include <meshoptimizer.h>

#include "formats/gltf/compress.hpp"
#include "formats/gltf/filters.hpp"
#include "formats/gltf/streams.hpp"
#include "io/bytes.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

std::size_t width_of_accessor(const json& accessor) {
    const auto& type = accessor["type"].get_ref<const std::string&>();
    if (type == type_of_width(1)) return 1;
    return type == type_of_width(16) ? 16 : type.back() - '0';
}

void set_normalized(Column& column, Component component, std::size_t stride) {
    column.accessor["componentType"] = component;
    column.accessor["normalized"] = true;
    column.bytes.resize(column.count() * stride);
    column.stride = stride;
}

}  // namespace

std::vector<Index> load_indices(ByteView bytes, std::size_t size) {
    std::vector<Index> indices;
    indices.reserve(bytes.size() / size);
    for (std::size_t at = 0; at < bytes.size(); at += size)
        indices.push_back(size == 2 ? load<std::uint16_t>(&bytes[at]) : load<Index>(&bytes[at]));
    return indices;
}

Column Column::of(const Asset& asset, Index accessor) {
    Column column{asset.root["accessors"][accessor]};
    json& own = column.accessor;
    const std::size_t count = own["count"];
    column.stride = width_of_accessor(own) * size_of(own["componentType"]);
    if (own.contains("bufferView")) {
        const ByteView bytes = asset.view(own["bufferView"]);
        column.bytes.assign(bytes.begin(), bytes.end());
        column.stride = bytes.size() / count;
    } else {
        column.bytes.resize(count * column.stride);
        const json& sparse = own["sparse"];
        const std::vector<Index> indices =
            load_indices(asset.view(sparse["indices"]["bufferView"]),
                         size_of(sparse["indices"]["componentType"]));
        const ByteView values = asset.view(sparse["values"]["bufferView"]);
        for (std::size_t at = 0; at < indices.size(); ++at) {
            std::copy_n(&values[at * column.stride], column.stride,
                        &column.bytes[indices[at] * column.stride]);
        }
    }
    for (const char* member : {"bufferView", "sparse", "min", "max"}) own.erase(member);
    return column;
}

Column Column::of_indices(std::span<const Index> indices) {
    // 0xFFFF is not an index: it restarts a strip.
    const Component type =
        std::ranges::max(indices) < 0xFFFF ? Component::uint16 : Component::uint32;
    return {{{"componentType", type}, {"type", type_of_width(1)}},
            integer_bytes(indices, type),
            size_of(type)};
}

Column Column::picked(std::span<const Index> elements) const {
    Column column{accessor, {}, stride, filter};
    column.bytes.reserve(elements.size() * stride);
    for (const Index at : elements) append_bytes(column.bytes, element(at));
    return column;
}

std::vector<float> Column::floats() const {
    std::vector<float> numbers(bytes.size() / sizeof(float));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
}

void Column::set_floats(std::span<const float> numbers) {
    if (std::optional<Bytes> encoded = encode_exponential(numbers)) {
        bytes = std::move(*encoded);
        filter = "EXPONENTIAL";
    } else {
        std::memcpy(bytes.data(), numbers.data(), bytes.size());
    }
}

void Column::round_floats(int exponent) {
    std::vector<float> numbers = floats();
    for (float& number : numbers) number = static_cast<float>(round_to_grid(number, exponent));
    set_floats(numbers);
}

void Column::to_fractions(Component component) {
    const std::vector<float> numbers = floats();
    const std::size_t size = size_of(component);
    set_normalized(*this, component, stride / sizeof(float) * size);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto units =
            static_cast<Index>(std::lround(numbers[at / size] * largest_of(component)));
        bytes[at] = static_cast<std::uint8_t>(units >> (8 * (at % size)));
    }
}

void Column::to_octahedral() {
    const std::vector<float> numbers = floats();
    const std::size_t width = stride / sizeof(float);
    std::vector<float> padded(4 * count());
    for (std::size_t at = 0; at < numbers.size(); ++at)
        padded[at / width * 4 + at % width] = numbers[at];
    set_normalized(*this, Component::int8, 4);
    meshopt_encodeFilterOct(bytes.data(), count(), stride, 8, padded.data());
    filter = "OCTAHEDRAL";
}

void Column::to_quaternions(int bits) {
    const std::vector<float> numbers = floats();
    set_normalized(*this, Component::int16, 8);
    meshopt_encodeFilterQuat(bytes.data(), count(), stride, bits, numbers.data());
    filter = "QUATERNION";
}

void Column::set_bounds() {
    const std::vector<float> numbers = floats();
    const std::size_t width = stride / sizeof(float);
    for (std::size_t part = 0; part < width; ++part) {
        float low = numbers[part];
        float high = low;
        for (std::size_t at = part; at < numbers.size(); at += width) {
            low = std::min(low, numbers[at]);
            high = std::max(high, numbers[at]);
        }
        accessor["min"].push_back(short_float(low));
        accessor["max"].push_back(short_float(high));
    }
}

}  // namespace sinew::gltf
