#pragma once

#include <pxr/usd/usd/stage.h>

#include "stage_file.hpp"

namespace sinew::usd {

/// Writes the stage's settings and its prims, as members of the open JSON object.
void put_stage(StageFile& file, const pxr::UsdStageRefPtr& stage);

}  // namespace sinew::usd
