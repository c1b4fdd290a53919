#pragma once

#include <vector>

#include "render/camera.hpp"
#include "render/scene.hpp"

namespace sinew::render {

/// The soft shadow of a scene on its ground. The scene is flattened onto the ground, drawn into a
/// small picture and blurred: a little where it is close to the ground, and much where it is not.
class Shadow {
public:
    Shadow(const Scene& scene, const Camera& camera);

    /// The share of the light that is missing, for each pixel of a row of the camera's picture.
    /// Empty if the row has no shadow.
    [[nodiscard]] std::vector<float> row(int y) const;

private:
    int picture_width_;
    int shrink_;  ///< Pixels of the picture along the side of a cell.
    int width_;
    int height_;
    std::vector<float> darkness_;  ///< For each cell, or empty if there is no shadow.
};

}  // namespace sinew::render
