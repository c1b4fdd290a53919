#include "formats/gltf/document.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/messages.hpp"
#include "formats/gltf/compression.hpp"
#include "io/bytes.hpp"
#include "io/text.hpp"

namespace sinew::gltf {

Document::Document(Input& input)
    : input_(input),
      container_(open_container(input.bytes())),
      root_(Json::parse(container_.json, input.options().limits)) {}

void Document::replace_root(const nlohmann::json& root) {
    root_ = Json::parse(root.dump(), input_.options().limits);
}

Json Document::follow(const Json& reference, std::string_view list) const {
    const Json items = root_[list];
    return items.item(reference.index_in(items));
}

std::string Document::name(const Json& text) {
    budget().spend(text.text("").size(), 1, "names");
    return std::string(text.text(""));
}

void Document::attempt(const char* id, std::string_view what, const std::function<void()>& read) {
    try {
        read();
    } catch (const Error& error) {
        if (error.code() != ErrorCode::damaged) throw;
        report().warn(id, fmt::format("{} is left out: {}", what, error.cause()));
    }
}

ByteView Document::view(const Json& reference) {
    const Json view = follow(reference, "bufferViews");
    Json packed = view.extension(meshopt_extension);
    if (!packed) packed = view.extension("KHR_meshopt_compression");
    if (!packed) return slice(view);

    const std::size_t index = reference.whole();
    if (!decompressed_views_.contains(index)) {
        decompressed_views_[index] = decode_meshopt(packed, slice(packed), budget());
    }
    return decompressed_views_[index];
}

ByteView Document::slice(const Json& range) {
    const ByteView bytes = buffer(range["buffer"]);
    const std::size_t start = range["byteOffset"].whole(0);
    const std::size_t length = range["byteLength"].whole();
    if (start + length > bytes.size()) {
        range.fail(fmt::format("it ends at byte {}, but buffers[{}] has only {}", start + length,
                               range["buffer"].whole(), bytes.size()));
    }
    return bytes.subspan(start, length);
}

ByteView Document::buffer(const Json& reference) {
    const Json buffer = follow(reference, "buffers");
    const std::size_t index = reference.whole();
    if (!buffer["uri"]) {
        if (index != 0 || !container_.binary) buffer.fail("the buffer has no data and no uri");
        return *container_.binary;
    }
    if (!buffers_.contains(index)) buffers_[index] = load(buffer["uri"]);
    return buffers_[index];
}

Bytes Document::load(const Json& uri) {
    if (auto data = embedded_data(uri)) return std::move(*data);
    auto found = input_.find_linked(percent_decode(uri.text()));
    if (!found) found = input_.find_linked(uri.text());
    if (!found) {
        throw Error(ErrorCode::cannot_read,
                    fmt::format("the buffer {} is missing", in_quotes(uri.text())),
                    "Put it in the same folder as this file, or export a .glb.",
                    Place::at_item(uri.path()));
    }
    return input_.read_linked(*found);
}

std::optional<Bytes> embedded_data(const Json& uri) {
    const std::string_view text = uri.text();
    if (lower_case(text.substr(0, 5)) != "data:") return {};
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("the data URI has no data");
    const std::string content = percent_decode(text.substr(comma + 1));
    if (!text.substr(0, comma).ends_with(";base64")) return Bytes(content.begin(), content.end());
    auto bytes = decode_base64(content);
    if (!bytes) uri.fail("the data URI is not valid base64");
    return bytes;
}

}  // namespace sinew::gltf
