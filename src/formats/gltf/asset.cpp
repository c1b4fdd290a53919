#include "formats/gltf/asset.hpp"

#include "io/bytes.hpp"
#include "sinew/model/error.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

constexpr int vertex_buffer = 34962;
constexpr int index_buffer = 34963;

Bytes float_bytes(std::span<const float> numbers) {
    Bytes bytes;
    bytes.reserve(numbers.size_bytes());
    for (const float number : numbers) {
        if (!std::isfinite(number)) {
            throw Error(ErrorCode::mismatch, "a number is too large for glTF's single precision",
                        "Look in the source for a point, a key or a joint that is far away.");
        }
        append(bytes, number);
    }
    return bytes;
}

json describe(Component component, std::size_t width, std::size_t count) {
    return {{"componentType", component}, {"type", type_of_width(width)}, {"count", count}};
}

/// Sets the bounds of `numbers` together with the element `seed`.
void set_bounds(json& accessor, std::span<const float> numbers, std::span<const float> seed) {
    std::vector<float> low(seed.begin(), seed.end());
    std::vector<float> high = low;
    for (std::size_t start = 0; start < numbers.size(); start += seed.size()) {
        for (std::size_t i = 0; i < seed.size(); ++i) {
            low[i] = std::min(low[i], numbers[start + i]);
            high[i] = std::max(high[i], numbers[start + i]);
        }
    }
    accessor["min"] = low;
    accessor["max"] = high;
}

}  // namespace

Bytes integer_bytes(std::span<const Index> numbers, Component component) {
    Bytes bytes;
    bytes.reserve(numbers.size() * size_of(component));
    for (const Index number : numbers) {
        for (std::size_t i = 0; i < size_of(component); ++i) {
            bytes.push_back(static_cast<std::uint8_t>(number >> (8 * i)));
        }
    }
    return bytes;
}

void mark_view(json& view, Use use) {
    if (use == Use::attribute || use == Use::position) view["target"] = vertex_buffer;
    if (use == Use::indices) view["target"] = index_buffer;
}

Index Asset::add(const char* list, json item) {
    json& items = root[list];
    items.push_back(std::move(item));
    return static_cast<Index>(items.size() - 1);
}

Index Asset::add_once(const char* list, json item) {
    const std::string text = item.dump(-1, ' ', false, json::error_handler_t::replace);
    const auto [entry, is_new] = shared_items_.try_emplace(list + text);
    if (is_new) entry->second = add(list, std::move(item));
    return entry->second;
}

void Asset::use_extension(const std::string& name, bool is_required) {
    add_once("extensionsUsed", name);
    if (is_required) add_once("extensionsRequired", name);
}

json Asset::store(ByteView bytes) {
    json range{{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}};
    append_bytes(buffer, bytes);
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return range;
}

Index Asset::add_view(ByteView bytes, Use use) {
    json view = store(bytes);
    mark_view(view, use);
    return add("bufferViews", std::move(view));
}

ByteView Asset::view(Index index) const {
    const json& range = root["bufferViews"][index];
    return ByteView(buffer).subspan(range["byteOffset"], range["byteLength"]);
}

void Asset::add_buffers(json own) {
    own["byteLength"] = buffer.size();
    add("buffers", std::move(own));
    if (decoded_size == 0) return;
    json fallback{{"byteLength", decoded_size}};
    fallback["extensions"][meshopt_extension]["fallback"] = true;
    add("buffers", std::move(fallback));
}

Index Asset::add_floats(std::span<const float> numbers, std::size_t width, Use use) {
    json accessor = describe(Component::float32, width, numbers.size() / width);
    accessor["bufferView"] = add_view(float_bytes(numbers), use);
    if (use == Use::position || use == Use::times) {
        set_bounds(accessor, numbers, numbers.first(width));
    }
    return add("accessors", std::move(accessor));
}

Index Asset::add_floats_once(const std::vector<float>& numbers, std::size_t width, Use use) {
    const auto [entry, is_new] = shared_floats_.try_emplace({width, numbers});
    if (is_new) entry->second = add_floats(numbers, width, use);
    return entry->second;
}

Index Asset::add_integers(std::span<const Index> numbers, std::size_t width, Component component,
                          Use use) {
    json accessor = describe(component, width, numbers.size() / width);
    accessor["bufferView"] = add_view(integer_bytes(numbers, component), use);
    return add("accessors", std::move(accessor));
}

Index Asset::add_attribute(std::span<const float> numbers, const AttributeFormat& format) {
    const auto& [width, component, normalized] = format;
    if (component == Component::float32) return add_floats(numbers, width, Use::attribute);
    // Each element starts at a multiple of four bytes.
    const std::size_t stride = (width * size_of(component) + 3) / 4 * 4;
    const std::size_t padded_width = stride / size_of(component);
    std::vector<Index> padded(numbers.size() / width * padded_width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        padded[i / width * padded_width + i % width] = static_cast<Index>(std::lround(numbers[i]));
    }
    const Index view = add_view(integer_bytes(padded, component), Use::attribute);
    root["bufferViews"][view]["byteStride"] = stride;
    json accessor = describe(component, width, numbers.size() / width);
    accessor["bufferView"] = view;
    if (normalized) accessor["normalized"] = true;
    return add("accessors", std::move(accessor));
}

Index Asset::add_offsets(std::span<const Index> indices, std::span<const float> numbers,
                         std::size_t width, std::size_t count) {
    const std::size_t vector_size = width * sizeof(float);
    constexpr std::size_t sparse_json_size = 160;
    const Component index_type = count <= 0xFFFF ? Component::uint16 : Component::uint32;
    if (indices.size() * (vector_size + size_of(index_type)) + sparse_json_size >=
        count * vector_size) {
        std::vector<float> dense(width * count);
        for (std::size_t i = 0; i < indices.size(); ++i) {
            std::copy_n(&numbers[width * i], width, &dense[width * indices[i]]);
        }
        return add_floats(dense, width, Use::position);
    }

    // An accessor with no data at all is valid, but some importers take it for a missing one.
    constexpr std::array<Index, 1> first{0};
    const std::vector<float> zero(width);
    if (indices.empty()) {
        indices = first;
        numbers = zero;
    }
    json accessor = describe(Component::float32, width, count);
    json& sparse = accessor["sparse"];
    sparse["count"] = indices.size();
    sparse["indices"]["componentType"] = index_type;
    sparse["indices"]["bufferView"] = add_view(integer_bytes(indices, index_type));
    sparse["values"]["bufferView"] = add_view(float_bytes(numbers));
    set_bounds(accessor, numbers, zero);
    return add("accessors", std::move(accessor));
}

json named(const std::string& name) {
    json object = json::object();
    if (!name.empty()) object["name"] = name;
    return object;
}

}  // namespace sinew::gltf
