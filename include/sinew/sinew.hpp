#pragma once

/// The whole library.

#include "sinew/formats/files.hpp"
#include "sinew/formats/table.hpp"
#include "sinew/geometry/triangles.hpp"
#include "sinew/pack/packing.hpp"
#include "sinew/pipeline/batch.hpp"
#include "sinew/pipeline/budget.hpp"
#include "sinew/pipeline/diagnosis.hpp"
#include "sinew/pipeline/findings.hpp"
#include "sinew/pipeline/jobs.hpp"
#include "sinew/pipeline/pictures.hpp"
#include "sinew/pipeline/preview.hpp"
#include "sinew/pipeline/retargeting.hpp"
#include "sinew/pipeline/saving.hpp"
#include "sinew/pipeline/textures.hpp"
#include "sinew/pipeline/weight_edits.hpp"
#include "sinew/pose/pose.hpp"
#include "sinew/version.hpp"
#include "sinew/weights/bind.hpp"
#include "sinew/weights/tools.hpp"
