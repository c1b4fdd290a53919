#pragma once

#include "model/bitmap.hpp"
#include "render/camera.hpp"
#include "render/scene.hpp"

// `clipping` cuts and projects each triangle, and `draw_list` lists it in the tiles that it
// overlaps. In each tile, `raster` and `tile` find the nearest triangle at each sample, and
// `painter` has `shading` and `sampler` colour it; translucent triangles follow, from far to near.
namespace sinew::render {

/// Draws the scene on all cores. The pixels are the same on any number of them.
[[nodiscard]] Bitmap draw(const Scene& scene, const Camera& camera);

/// The same, reusing the memory of an earlier picture.
void draw(const Scene& scene, const Camera& camera, Bitmap& picture);

}  // namespace sinew::render
