"""openusd_points.py FILE TIME...: poses a stage with OpenUSD's own skinning.

Prints a line for each time, which is in seconds or is `default`: x, y and z of each point that a
face uses, of each mesh that is drawn, in the order of the stage, in metres with Y up.
"""
import sys

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdSkel


def posed_points(path: str, time: str) -> np.ndarray:
    # Baking changes the stage, and cannot change a package or an instance.
    stage = Usd.Stage.Open(Usd.Stage.Open(path).Flatten())
    while instances := [prim for prim in stage.Traverse() if prim.IsInstance()]:
        for prim in instances:
            prim.SetInstanceable(False)
    code = Usd.TimeCode.Default()
    if time != "default":
        code = Usd.TimeCode(float(time) * stage.GetTimeCodesPerSecond())
    hold_at(stage, code)
    for prim in stage.Traverse():
        if any(name.startswith(("skel:", "primvars:skel:")) for name in prim.GetPropertyNames()):
            UsdSkel.BindingAPI.Apply(prim)
    UsdSkel.BakeSkinning(stage.Traverse(), Gf.Interval(0, 0))

    found = [np.empty((0, 3))]
    for prim in stage.Traverse():
        mesh = UsdGeom.Mesh(prim)
        if not mesh or mesh.ComputePurpose() in ("proxy", "guide"):
            continue
        if mesh.ComputeVisibility(0) != "invisible":
            world = np.array(mesh.ComputeLocalToWorldTransform(0))
            used = np.unique(mesh.GetFaceVertexIndicesAttr().Get(0))
            found.append(np.array(mesh.GetPointsAttr().Get(0))[used] @ world[:3, :3] + world[3, :3])
    points = np.concatenate(found) * UsdGeom.GetStageMetersPerUnit(stage)
    return points[:, [0, 2, 1]] * [1, 1, -1] if UsdGeom.GetStageUpAxis(stage) == "Z" else points


def hold_at(stage: Usd.Stage, code: Usd.TimeCode) -> None:
    """Baking would skin only at the samples, and move the points straight between them."""
    for prim in stage.Traverse():
        for attribute in prim.GetAuthoredAttributes():
            if attribute.GetNumTimeSamples() or attribute.HasSpline():
                value = attribute.Get(code)
                if value is None and attribute.GetName() == "points":
                    value = attribute.Get(Usd.TimeCode.EarliestTime())
                attribute.Clear()
                if value is not None:
                    attribute.Set(value)


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        print(*posed_points(sys.argv[1], argument).ravel())
