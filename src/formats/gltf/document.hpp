#pragma once

#include <functional>
#include <map>
#include <optional>

#include "formats/gltf/container.hpp"
#include "formats/gltf/record.hpp"
#include "formats/input.hpp"
#include "io/json.hpp"

namespace sinew::gltf {

/// A file being read: its JSON, and its buffers, which are loaded when they are first needed.
class Document {
public:
    explicit Document(Input& input);

    [[nodiscard]] const Json& root() const { return root_; }
    /// For a format that is built on glTF. No place in the old root may be used afterwards.
    void replace_root(const nlohmann::json& root);
    Input& input() { return input_; }
    Report& report() { return input_.report(); }
    Budget& budget() { return input_.budget(); }

    /// The item of the top-level array `list` whose index `reference` holds.
    [[nodiscard]] Json follow(const Json& reference, std::string_view list) const;

    /// The bytes, decompressed, of the buffer view whose index `reference` holds.
    ByteView view(const Json& reference);

    /// A copy of a name. Many things can share one, so the budget pays for it.
    std::string name(const Json& text);

    /// Reads something that a character can do without. If it is damaged, it is left out with a
    /// warning that starts with `what`.
    void attempt(const char* id, std::string_view what, const std::function<void()>& read);

    Record record;

private:
    ByteView buffer(const Json& reference);
    Bytes load(const Json& uri);
    ByteView slice(const Json& range);

    Input& input_;
    Container container_;
    Json root_;
    std::map<std::size_t, Bytes> buffers_;
    std::map<std::size_t, Bytes> decompressed_views_;
};

/// The content of a `data:` URI, or nothing for a URI that names a file.
std::optional<Bytes> embedded_data(const Json& uri);

}  // namespace sinew::gltf
