#pragma once

#include "render/raster.hpp"
#include "render/scene.hpp"

namespace sinew::render {

/// Gives the colour of any place on one facet. The lights are fixed to the camera, and light
/// whichever side of the facet it sees.
class Shader {
public:
    Shader(const Camera& camera, const Drawable& drawable, const Facet& facet, const Paint& paint);

    /// The surface's own linear colour, with straight alpha.
    [[nodiscard]] Vec4f surface(const Fragment& fragment) const;

    /// The light that reaches the camera from a surface of this colour.
    [[nodiscard]] Vec3f radiance(const Fragment& fragment, const Vec3f& color) const;

private:
    [[nodiscard]] Vec4f sample(const std::optional<Sampler>& map, const Fragment& fragment) const;

    const Drawable& drawable_;
    const Facet& facet_;
    const Paint& paint_;
    glm::mat3 normals_{};  ///< A column for each corner, in view space.
};

}  // namespace sinew::render
