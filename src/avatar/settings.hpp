#pragma once

#include <map>

#include "io/json.hpp"
#include "sinew/model/character.hpp"
#include "skeleton/node_finder.hpp"

/// What VRM adds to a character. It is kept as a scene property, in the JSON of VRM 1.0 with names
/// in place of indices, so that no edit has to renumber it:
///
///     {"extensions": {...}, "nodes": [{"node": NAME, "extensions": {...}}], "thumbnail": LABEL}
namespace sinew::avatar {

inline constexpr const char* avatar_extension = "VRMC_vrm";
inline constexpr const char* animation_extension = "VRMC_vrm_animation";
inline constexpr const char* spring_extension = "VRMC_springBone";
inline constexpr const char* constraint_extension = "VRMC_node_constraint";

/// Between the ways that VRM 0.x and 1.0 face.
inline constexpr Mat3 half_turn{-1, 0, 0, 0, 1, 0, 0, 0, -1};

/// Nothing, unless it is an object or the text of one.
Json object_in(const Property::Value& value);

bool has_settings(const Character& character);
void store_settings(Character& character, const nlohmann::json& settings);

/// Whether it faces -Z because it was read from VRM 0.x.
bool faces_backward(const Character& character);

/// A character's settings, which may be empty. They are as untrusted as any property: asking for
/// what is malformed throws `Error`.
class Settings {
public:
    explicit Settings(const Character& character);

    [[nodiscard]] const Json& root() const { return root_; }
    /// The extension of the avatar, or else of the animation.
    [[nodiscard]] Json main() const;
    /// `no_index` if there is no name, or if an edit has removed the node.
    [[nodiscard]] Index node(const Json& name) const;
    [[nodiscard]] Index node_named(std::string_view name) const;
    /// For each node, whether they name it.
    [[nodiscard]] std::vector<bool> named_nodes() const;

    /// From the axes and unit of their vectors and lengths to the character's.
    [[nodiscard]] const Mat3& space() const { return space_; }
    [[nodiscard]] double scale() const { return glm::length(space_[0]); }

private:
    void mark_nodes(const Json& part, std::vector<bool>& is_named) const;

    Json root_;
    NodeFinder finder_;
    std::size_t node_count_;
    Mat3 space_;
};

/// Whether VRM keeps a node's index under this key.
inline bool is_node_key(std::string_view key) {
    return key == "node" || key == "source" || key == "center";
}

/// What the settings call materials, images or a mesh's morphs: names, numbered where they repeat.
template <class Named>
std::vector<std::string> labels_of(const std::vector<Named>& items) {
    std::vector<std::string> labels;
    std::map<std::string_view, std::size_t> uses;
    for (const Named& item : items) {
        const std::size_t use = ++uses[item.name];
        labels.push_back(use == 1 ? item.name : item.name + '#' + std::to_string(use));
    }
    return labels;
}

}  // namespace sinew::avatar
