#pragma once

#include <map>

#include <pxr/usd/usdGeom/xformable.h>

namespace sinew::usd {

/// A prim's local matrix, with its operations multiplied out.
struct SampledTransform {
    pxr::GfMatrix4d stored{1.0};
    /// By time code, and so close that translation, rotation and scale can be interpolated.
    std::map<double, pxr::GfMatrix4d> samples;
};

SampledTransform sample_transform(const std::vector<pxr::UsdGeomXformOp>& operations,
                                  const pxr::UsdStage& stage);

}  // namespace sinew::usd
