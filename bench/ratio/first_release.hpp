#pragma once

#include "sinew/runtime/animation.hpp"

/// The SIMD methods of the runtime's first release, kept as baselines. They leave morphs alone.
namespace sinew::bench {

/// It takes one vector of tracks at a time from their keys to the pose.
void first_sample(const runtime::Asset& asset, const runtime::Clip& clip, float seconds,
                  const runtime::Pose& pose);

/// It transposes every part of every layer, so that each node has a lane.
void first_blend(const runtime::Asset& asset, std::span<const runtime::Layer> layers,
                 const runtime::Pose& result);

}  // namespace sinew::bench
