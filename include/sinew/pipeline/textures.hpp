#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sinew/model/material.hpp"

namespace sinew {

enum class TextureFormat { png, jpeg, webp };

/// An image that is to be a material's texture in one role, in place of any that it has.
struct TextureAssignment {
    TextureRole role = TextureRole::base_color;
    /// For `convert_bytes`, it is among the inputs or comes from the resolver.
    std::filesystem::path file;
    std::string material;  ///< A name, or a pattern with `*`. Empty is for every face.
};

struct TextureOptions {
    std::vector<TextureAssignment> assignments;
    /// The most pixels on an image's longer side, at least 1. No image is enlarged.
    std::optional<unsigned> max_size;
    /// With JPEG, an image whose alpha is used becomes a PNG. Only glTF and `.sinew` hold WebP.
    std::optional<TextureFormat> format;
    /// Generates MikkTSpace tangents for each mesh that has a normal map and no tangents.
    /// Assigning a normal map does so in any case, for the meshes that get it.
    bool tangents = false;
};

}  // namespace sinew
