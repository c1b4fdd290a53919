#include "formats/gltf/streams.hpp"

#include <meshoptimizer.h>

#include "io/bytes.hpp"

namespace sinew::gltf {
namespace {

using nlohmann::json;

constexpr std::string_view attribute_mode = "ATTRIBUTES";
constexpr std::string_view triangle_mode = "TRIANGLES";
constexpr std::string_view sequence_mode = "INDICES";
constexpr std::size_t widest_stride = 256;
constexpr std::size_t extension_json_bytes = 130;

std::string_view mode_for(Use use) {
    return use == Use::indices ? triangle_mode : attribute_mode;
}

/// The extension allows one version of each codec, and the library keeps the choice in globals.
void choose_codec_versions() {
    [[maybe_unused]] static const bool is_chosen = [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
        return true;
    }();
}

Bytes encode_stream(const Bytes& bytes, std::size_t stride, std::string_view mode) {
    choose_codec_versions();
    const std::size_t count = bytes.size() / stride;
    if (mode == attribute_mode) {
        Bytes out(meshopt_encodeVertexBufferBound(count, stride));
        out.resize(meshopt_encodeVertexBuffer(out.data(), out.size(), bytes.data(), count, stride));
        return out;
    }
    const std::vector<Index> indices = load_indices(bytes, stride);
    const std::size_t vertices = std::size_t{std::ranges::max(indices)} + 1;
    const bool is_list = mode == triangle_mode;
    Bytes out(is_list ? meshopt_encodeIndexBufferBound(count, vertices)
                      : meshopt_encodeIndexSequenceBound(count, vertices));
    out.resize(is_list
                   ? meshopt_encodeIndexBuffer(out.data(), out.size(), indices.data(), count)
                   : meshopt_encodeIndexSequence(out.data(), out.size(), indices.data(), count));
    return out;
}

}  // namespace

std::size_t compressed_size(const Column& column, Use use) {
    return encode_stream(column.bytes, column.stride, mode_for(use)).size();
}

json Streams::place(const Key& key, const Bytes& bytes) {
    const auto [entry, is_new] = streams_.try_emplace(key);
    Stream& stream = entry->second;
    if (is_new) stream.view = asset_.add("bufferViews", json::object());
    std::size_t start = stream.bytes.size();
    // What begins with these bytes sorts next after them. A short clip's times begin a long one's.
    const auto longer = stream.starts.lower_bound(as_text(bytes));
    if (longer != stream.starts.end() && longer->first.starts_with(as_text(bytes))) {
        start = longer->second;
    } else {
        append_bytes(stream.bytes, bytes);
        if (key.use != Use::attribute && key.use != Use::indices)
            stream.starts.emplace(as_text(bytes), start);
    }
    json where{{"bufferView", stream.view}};
    if (start > 0) where["byteOffset"] = start;
    return where;
}

Index Streams::add(Column column, Use use, std::size_t period) {
    column.accessor["count"] = column.count();
    const std::size_t stride =
        column.stride * (column.stride * period <= widest_stride ? period : 1);
    if (use != Use::indices && stride % 4 != 0) {
        // The codec cannot take it.
        column.accessor["bufferView"] = asset_.add_view(column.bytes, use);
    } else {
        column.accessor.update(place({mode_for(use), column.filter, stride, use}, column.bytes));
    }
    return asset_.add_once("accessors", std::move(column.accessor));
}

Index Streams::add_offsets(Column column) {
    const std::vector<float> numbers = column.floats();
    const std::size_t count = column.count();
    const std::size_t width = numbers.size() / count;
    Bytes indices;
    std::vector<float> values;
    for (Index at = 0; at < count; ++at) {
        const std::span<const float> element = std::span(numbers).subspan(at * width, width);
        // An accessor with no data at all is valid, but some importers take it for a missing one.
        const bool is_needed = at + 1 == count && values.empty();
        if (!is_needed && std::ranges::count(element, 0.0F) == std::ssize(element)) continue;
        append(indices, at);
        values.insert(values.end(), element.begin(), element.end());
    }
    // A run of zeros takes a bit for each eight bytes, and an index takes a byte.
    constexpr std::size_t sparse_json_bytes = 120;
    const std::size_t moved = values.size() / width;
    if (moved + sparse_json_bytes >= column.bytes.size() / 64 + (count - moved) / 8) {
        column.set_floats(numbers);
        return add(std::move(column), Use::attribute);
    }
    column.bytes.resize(moved * column.stride);
    column.set_floats(values);
    column.accessor["count"] = count;
    json& sparse = column.accessor["sparse"];
    sparse["count"] = moved;
    sparse["indices"] = place({sequence_mode, {}, sizeof(Index)}, indices);
    sparse["indices"]["componentType"] = Component::uint32;
    sparse["values"] = place({attribute_mode, column.filter, column.stride}, column.bytes);
    return asset_.add_once("accessors", std::move(column.accessor));
}

void Streams::finish() {
    for (const auto& [key, stream] : streams_) {
        json& view = asset_.root["bufferViews"][stream.view];
        const Bytes encoded = encode_stream(stream.bytes, key.stride, key.mode);
        if (key.filter.empty() && stream.bytes.size() <= encoded.size() + extension_json_bytes) {
            view = asset_.store(stream.bytes);
        } else {
            json packed = asset_.store(encoded);
            packed["byteStride"] = key.stride;
            packed["count"] = stream.bytes.size() / key.stride;
            packed["mode"] = key.mode;
            if (!key.filter.empty()) packed["filter"] = key.filter;

            view = {{"buffer", 1},
                    {"byteOffset", asset_.decoded_size},
                    {"byteLength", stream.bytes.size()}};
            view["extensions"][meshopt_extension] = std::move(packed);

            asset_.decoded_size += (stream.bytes.size() + 3) / 4 * 4;
            asset_.use_extension(meshopt_extension, true);
        }
        if (key.use == Use::attribute) view["byteStride"] = key.stride;
        mark_view(view, key.use);
    }
}

}  // namespace sinew::gltf
