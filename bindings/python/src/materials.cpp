#include "classes.hpp"

namespace sinew::python {
namespace {

std::map<TextureRole, MemoryFile> images_of(const Reference<Material>& self) {
    std::map<TextureRole, MemoryFile> images;
    for (const Texture& texture : self.get().textures) {
        const Image& image = self.editor->get().images[texture.image];
        images[texture.role] = {image.name, image.bytes};
    }
    return images;
}

}  // namespace

void define_materials(nb::module_& module, CharacterClass& character) {
    auto material =
        define_items<Material>(module, character, "Material", "materials",
                               "A metal/roughness material. Each value multiplies its texture.");
    define_vector(material, "base_color", &Material::base_color, "Linear RGBA.");
    define_vector(material, "emissive", &Material::emissive, "Linear RGB.");
    define_field(material, "metallic", &Material::metallic, "From 0 to 1.");
    define_field(material, "roughness", &Material::roughness, "From 0 to 1.");
    define_field(material, "alpha_mode", &Material::alpha_mode, "How alpha is used.");
    define_field(material, "alpha_cutoff", &Material::alpha_cutoff, "For the `mask` mode.");
    define_field(material, "double_sided", &Material::double_sided,
                 "Whether the backs of faces show.");
    define_field(material, "unlit", &Material::unlit, "Whether lights are ignored.");
    material.def_prop_ro(
        "images", &images_of,
        "A copy of the file of each texture, by role. One that was not found is empty.");

    character.def(
        "add_material",
        [](const SharedEditor& self, std::string name) {
            return Reference<Material>(self,
                                       self->append(&Character::materials, {std::move(name)}));
        },
        "name"_a, "Appends a white material, and returns it. See `Mesh.face_materials`.");
}

}  // namespace sinew::python
