#pragma once

#include <map>

#include "formats/fbx/geometry.hpp"
#include "formats/fbx/settings.hpp"

namespace sinew::fbx {

/// Adds materials and their images to a character as its meshes come to use them.
class MaterialReader {
public:
    MaterialReader(const Graph& graph, const Settings& settings, Input& input,
                   Character& character);

    /// Turns the slots in `geometry.mesh.face_materials` into the materials that `model` has.
    void assign(const Object& model, Geometry& geometry);

private:
    Index material_of(const Object& source, const Mesh& mesh);
    void add_layer_textures(const Object& model, Geometry& geometry);
    void add_texture(Material& material, TextureRole role, const Object& source, const Mesh& mesh);
    Index image_of(const Object& texture);

    const Settings& settings_;
    Input& input_;
    Character& character_;
    std::map<const Object*, Index> materials_;
    std::map<std::string, Index> images_;
    /// By file name. Of several videos of one file, only one has the content.
    std::map<std::string, const Record*> embedded_;
};

/// The colours and factors of a material, without its textures.
Material read_material_values(const Object& source, const Settings& settings);

/// What a texture on this property of a material is for, if Sinew keeps it.
std::optional<TextureRole> role_of_property(std::string_view property);

}  // namespace sinew::fbx
