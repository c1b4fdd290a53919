#pragma once

#include <map>
#include <span>
#include <string>

#include <nlohmann/json.hpp>

#include "formats/gltf/vocabulary.hpp"

namespace sinew::gltf {

/// What an accessor is for, which decides how its buffer view is marked and whether it has bounds.
enum class Use { attribute, position, indices, times, binds, other };

/// A file being written: its JSON and its one buffer. Each `add` returns the new item's index.
class Asset {
public:
    nlohmann::json root = nlohmann::json::object();
    Bytes buffer;
    /// Of a second buffer, with no data, in which compressed views are said to lie.
    std::size_t decoded_size = 0;

    /// Appends to the top-level array `list`.
    Index add(const char* list, nlohmann::json item);
    /// The same, unless an equal item was added in this way.
    Index add_once(const char* list, nlohmann::json item);

    void use_extension(const std::string& name, bool is_required = false);

    /// Appends to the buffer, and returns the JSON for that range.
    nlohmann::json store(ByteView bytes);
    Index add_view(ByteView bytes, Use use = Use::other);
    /// The bytes of a view that is not compressed.
    [[nodiscard]] ByteView view(Index index) const;
    /// Lists the finished buffer. `own` has its `uri`, if it needs one.
    void add_buffers(nlohmann::json own);

    /// An accessor with `width` numbers an element.
    Index add_floats(std::span<const float> numbers, std::size_t width, Use use);
    /// The same, unless equal numbers were added in this way.
    Index add_floats_once(const std::vector<float>& numbers, std::size_t width, Use use);
    Index add_integers(std::span<const Index> numbers, std::size_t width, Component component,
                       Use use);

    /// A vertex attribute. `numbers` are as they are stored.
    Index add_attribute(std::span<const float> numbers, const AttributeFormat& format);

    /// A morph target's accessor of `count` vectors, zero but at `indices`; sparse if smaller so.
    Index add_offsets(std::span<const Index> indices, std::span<const float> numbers,
                      std::size_t width, std::size_t count);

private:
    std::map<std::string, Index> shared_items_;
    std::map<std::pair<std::size_t, std::vector<float>>, Index> shared_floats_;
};

Bytes integer_bytes(std::span<const Index> numbers, Component component);

/// Gives a buffer view the `target` that its use needs.
void mark_view(nlohmann::json& view, Use use);

/// An empty object, or one with a `name`.
nlohmann::json named(const std::string& name);

/// A GLM vector as an array.
template <class Vector>
nlohmann::json array_of(const Vector& vector) {
    nlohmann::json array;
    for (int i = 0; i < Vector::length(); ++i) array.push_back(vector[i]);
    return array;
}

}  // namespace sinew::gltf
