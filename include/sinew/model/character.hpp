#pragma once

#include <any>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/model/clip.hpp"
#include "sinew/model/material.hpp"
#include "sinew/model/mesh.hpp"
#include "sinew/model/weight_set.hpp"

namespace sinew {

enum class NodeKind {
    plain,
    bone,    ///< The source calls it a bone. A node of any kind can be a joint of a skin.
    helper,  ///< Added by a reader, to hold what one transform cannot.
};

struct Node {
    std::string name;         ///< UTF-8, as all names are. It need not be unique.
    Index parent = no_index;  ///< Always less than the node's own index.
    Transform local;          ///< Relative to the parent, in the stored pose.
    NodeKind kind = NodeKind::plain;
    std::vector<Property> properties;
};

/// A mesh placed on a node. One mesh can have several.
struct Instance {
    Index node = no_index;
    Index mesh = no_index;
    bool visible = true;  ///< In the stored pose.
};

/// A simpler mesh, to draw in place of a full one. It is in `Character::meshes`, but has no
/// instance and no tracks. It has a skin if the full mesh has, and the same morphs, which take the
/// full mesh's weights.
struct LevelOfDetail {
    Index full_mesh = no_index;
    Index mesh = no_index;
    double error = 0;  ///< The farthest that the two were apart in the world, when it was made.
};

/// What the files of a format can say. Where they cannot, the character has a reader's guess.
struct FormatTraits {
    bool has_unit = true;
    bool has_rest_rotations = true;
    bool has_own_materials = true;  ///< Otherwise they are in other files, which may be absent.
    bool has_pbr = true;            ///< Otherwise materials are Phong.
    bool colors_tint = false;       ///< Vertex colours are known to multiply the material.
};

/// Where a character was read from.
struct Origin {
    std::string format;
    /// Every file that was read, textures too. Writing refuses to replace one of them.
    std::vector<std::filesystem::path> files;
    /// Left by a reader for its own writer; nothing else understands it.
    std::any record;
    FormatTraits traits;
    /// How many of `files`, from the first, are the first input and what it links to. Writing in
    /// place replaces no other. With 0, all are.
    std::size_t own_file_count = 0;
};

/// Plain data. Any part may be empty: a file of clips has no mesh, and a prop has no skin.
struct Character {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<Clip> clips;
    std::vector<WeightSet> weight_sets;  ///< From a file of weights alone; no mesh has them yet.
    Origin origin;
    std::string copyright;             ///< The credit that the file carries.
    std::vector<Property> properties;  ///< Of the scene as a whole.
    /// Humanoid roles that overrule those that are found: a node's name or path, or none, for a
    /// role such as `leftFoot`.
    std::map<std::string, std::string> stated_roles;
    std::vector<LevelOfDetail> levels;  ///< Those of one full mesh are in order, from level 1.
};

/// Checks what the model's comments promise: indices in range, matching lengths, finite numbers.
/// Readers and writers call it; all other functions assume that it holds.
/// Throws `Error` with `ErrorCode::damaged`, naming the first fault.
void validate(const Character& character);

/// The index of the clip with this name, or else of the clip that it numbers from 0.
/// Throws `Error` with `ErrorCode::usage`, listing the clips, if there is none.
[[nodiscard]] Index find_clip(const Character& character, std::string_view name_or_number);

}  // namespace sinew
