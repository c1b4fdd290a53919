#pragma once

#include "formats/collada/geometry.hpp"
#include "formats/material_heuristics.hpp"

namespace sinew::collada {

/// Adds materials and images to a character as instances come to need them.
class MaterialReader {
public:
    MaterialReader(const Document& document, Character& character);

    /// The material, or `no_index`, that an instance gives each of its geometry's symbols.
    std::vector<Index> bind(Element instance, const Geometry& geometry);

private:
    /// A `<phong>`, `<blinn>`, `<lambert>` or `<constant>`, and what it is read for.
    struct Shader {
        Element element;
        Element binding;  ///< The `<instance_material>`.
        const Geometry& geometry;
    };

    Material read_material(Element source, Element binding, const Geometry& geometry);
    void read_opacity(const Shader& shader, Material& material);
    /// Whether `slot` has a texture whose image was found.
    bool add_texture(const Shader& shader, Element slot, TextureRole role, Material& material);
    [[nodiscard]] Vec4f value_of(Element slot, const Vec4f& otherwise) const;
    [[nodiscard]] Element parameter(Element user, std::string_view sid) const;
    Index image_of(Element image);

    const Document& document_;
    Character& character_;
    NormalMaps normal_maps_;
    const char* default_opaque_ = "A_ONE";
    std::map<Element, Index> materials_;
    std::map<std::string, Index> images_;  ///< By path, or by id if embedded.
};

}  // namespace sinew::collada
