#pragma once

#include <memory>

#include "render/camera.hpp"
#include "render/scene.hpp"

namespace sinew::test {

/// Draws an opaque, lit scene with Mesa's llvmpipe, as one would in OpenGL: buffers uploaded once,
/// 4 samples, trilinear sRGB textures and the renderer's lights. The background is `top_color`.
class Mesa {
public:
    /// `images` has the colour map of each paint, or an empty picture. Throws if OSMesa fails.
    Mesa(const render::Scene& scene, std::span<const Bitmap> images, const render::Camera& camera);
    ~Mesa();

    const Bitmap& draw();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Of the pixels that are not background in both, the share with a channel more than 12 apart.
double share_unlike(const Bitmap& a, const Bitmap& b);

}  // namespace sinew::test
