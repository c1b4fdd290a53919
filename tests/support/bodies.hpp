#pragma once

#include <functional>

#include "sinew/model/character.hpp"

/// Generated figures for the weight tools, in tests and benchmarks.
namespace sinew::test {

/// Appends `rings` rings of `sides` points, joined by quads that face outward. `place` is given
/// how far down the tube a point is, from 0 to 1, and its angle.
void add_tube(Mesh& mesh, Index rings, Index sides,
              const std::function<Vec3(double along, double angle)>& place);

/// A tube one metre up Y, on a chain of `joints` nodes with `influences` of them on each point.
/// In the clip "sway" every joint bends.
Character tentacle(Index rings, Index sides, Index joints, Index influences);

/// Nodes "hips", "LeftLeg" and "RightLeg", and a tube for each leg, 0.8 m long at X = ±0.1.
/// In the clip "stride" the legs part by 80 degrees.
Character legs();

/// A cone round those legs, with no skin.
Character skirt();

/// The surface alone, as an OBJ would hold it.
Character bare(const Mesh& mesh);

}  // namespace sinew::test
