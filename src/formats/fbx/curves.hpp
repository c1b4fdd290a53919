#pragma once

#include "edit/curve.hpp"
#include "formats/fbx/settings.hpp"

namespace sinew::fbx {

/// From an `AnimationCurve` record, of version 7000 or later.
Curve read_curve(const Record& record, std::int64_t version, const Settings& settings,
                 Budget& budget);

/// From a `Channel` record of a version 6100 take.
Curve read_channel_curve(const Record& channel, const Settings& settings);

}  // namespace sinew::fbx
