#pragma once

#include "model/bitmap.hpp"
#include "render/camera.hpp"
#include "render/scene.hpp"

namespace sinew::render {

/// Draws the scene on all cores. The pixels are the same on any number of them.
[[nodiscard]] Bitmap draw(const Scene& scene, const Camera& camera);

/// The same, reusing the memory of an earlier picture.
void draw(const Scene& scene, const Camera& camera, Bitmap& picture);

}  // namespace sinew::render
