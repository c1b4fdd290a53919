#pragma once

#include <array>
#include <vector>

#include "render/camera.hpp"

namespace sinew::render {

/// Corners are snapped to this many steps a pixel, which makes every test of coverage exact.
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;

/// The part of a source triangle, or a piece of that part, that the camera sees.
struct ScreenTriangle {
    std::array<glm::ivec2, 3> corners{};  ///< In subpixels from the top left, clockwise.
    /// For each corner, its barycentric weights in the source triangle, divided by its depth.
    /// Unlike the weights themselves, these are linear on the screen.
    std::array<Vec3f, 3> weights_over_depth{};
    Index drawable = 0;  ///< With `facet`, names the source.
    Index facet = 0;
};

/// Cuts a triangle in view space at the near plane, projects it and appends what is left, if that
/// has any area. Both sides of a triangle are kept.
void clip_and_project(const Camera& camera, const std::array<Vec3, 3>& view, Index drawable,
                      Index facet, std::vector<ScreenTriangle>& out);

}  // namespace sinew::render
