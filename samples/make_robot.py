"""Writes robot.gltf: a second humanoid, built unlike the hero.

It is 2 m tall, with long legs and a box on each bone. It stands in a T-pose, and each joint's X
axis runs along its bone. Lengths are in metres, with Y up, and it faces +Z.
"""
import json
from base64 import b64encode
from itertools import product
from math import dist, hypot
from pathlib import Path
from struct import pack
from typing import Sequence

Vector = tuple[float, ...]

# A name, its parent, the two ends of the bone, and half the width of its box.
BONES: list[tuple[str, str, Vector, Vector, float]] = [
    ("pelvis", "", (0, 1.16, 0), (0, 1.3, 0), 0.13),
    ("spine_01", "pelvis", (0, 1.3, 0), (0, 1.44, 0), 0.08),
    ("spine_02", "spine_01", (0, 1.44, 0), (0, 1.7, 0), 0.15),
    ("neck_01", "spine_02", (0, 1.7, 0), (0, 1.78, 0), 0.04),
    ("head", "neck_01", (0, 1.78, 0), (0, 2, 0), 0.1),
    ("visor", "head", (0, 1.91, 0.08), (0, 1.91, 0.17), 0.05)]
for side, x in (("_l", 1), ("_r", -1)):
    BONES += [
        ("upperarm" + side, "spine_02", (0.22 * x, 1.64, 0), (0.54 * x, 1.64, 0), 0.045),
        ("lowerarm" + side, "upperarm" + side, (0.54 * x, 1.64, 0), (0.86 * x, 1.64, 0), 0.035),
        ("hand" + side, "lowerarm" + side, (0.86 * x, 1.64, 0), (0.98 * x, 1.64, 0), 0.05),
        ("thigh" + side, "pelvis", (0.1 * x, 1.14, 0), (0.1 * x, 0.64, 0), 0.06),
        ("calf" + side, "thigh" + side, (0.1 * x, 0.64, 0), (0.1 * x, 0.055, 0), 0.045),
        ("foot" + side, "calf" + side, (0.1 * x, 0.055, 0), (0.1 * x, 0.055, 0.24), 0.055)]
QUADS = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def multiply(p: Vector, q: Vector) -> Vector:
    (a, b, c, d), (x, y, z, w) = p, q
    return (d * x + a * w + b * z - c * y, d * y - a * z + b * w + c * x,
            d * z + a * y - b * x + c * w, d * w - a * x - b * y - c * z)


def conjugate(q: Vector) -> Vector:
    return (-q[0], -q[1], -q[2], q[3])


def rotate(q: Vector, v: Vector) -> Vector:
    return multiply(multiply(q, (*v, 0)), conjugate(q))[:3]


def minus(a: Vector, b: Vector) -> Vector:
    return tuple(p - q for p, q in zip(a, b))


def along(start: Vector, end: Vector) -> Vector:
    """The shortest rotation from +X to a bone."""
    x, y, z = minus(end, start)
    q = (0, -z, y, hypot(x, y, z) + x)
    return tuple(part / hypot(*q) for part in q) if any(q) else (0, 1, 0, 0)


def write() -> None:
    nodes: list[dict] = []
    points: list[Vector] = []
    binds: list[Vector] = []
    frames: dict[str, tuple[Vector, Vector]] = {"": ((0, 0, 0), (0, 0, 0, 1))}
    for name, parent, start, end, half in BONES:
        rotation = along(start, end)
        frames[name] = start, rotation
        origin, back = frames[parent][0], conjugate(frames[parent][1])
        nodes.append({"name": name, "rotation": multiply(back, rotation),
                      "translation": [round(v, 6) for v in rotate(back, minus(start, origin))]})
        if children := [at for at, bone in enumerate(BONES) if bone[1] == name]:
            nodes[-1]["children"] = children
        for corner in product((0, -dist(start, end)), (half, -half), (half, -half)):
            points.append(minus(start, rotate(rotation, corner)))
        for column, w in (((1, 0, 0), 0), ((0, 1, 0), 0), ((0, 0, 1), 0),
                          (minus((0, 0, 0), start), 1)):
            binds.append((*rotate(conjugate(rotation), column), w))
    corners = [(8 * box + quad[at],) for box in range(len(BONES)) for quad in QUADS
               for at in (0, 1, 2, 0, 2, 3)]

    data = b""
    views: list[dict] = []
    accessors: list[dict] = []
    arrays: list[tuple[Sequence[Vector], str, int, str, int]] = [
        (points, "f", 5126, "VEC3", len(points)),
        ([(at // 8, 0, 0, 0) for at in range(len(points))], "B", 5121, "VEC4", len(points)),
        ([(1, 0, 0, 0)] * len(points), "f", 5126, "VEC4", len(points)),
        (corners, "H", 5123, "SCALAR", len(corners)),
        (binds, "f", 5126, "MAT4", len(BONES))]
    for rows, code, component, kind, count in arrays:
        packed = b"".join(pack(f"<{len(row)}{code}", *row) for row in rows)
        accessors.append({"bufferView": len(views), "componentType": component, "type": kind,
                          "count": count})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data += packed
    accessors[0] |= {"min": [round(min(axis), 6) for axis in zip(*points)],
                     "max": [round(max(axis), 6) for axis in zip(*points)]}
    primitive = {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "indices": 3}
    (Path(__file__).parent / "robot.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": [*nodes, {"name": "robot", "mesh": 0, "skin": 0}],
        "meshes": [{"name": "robot", "primitives": [primitive]}],
        "skins": [{"joints": list(range(len(BONES))), "inverseBindMatrices": 4}],
        "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + b64encode(data).decode()}],
    }) + "\n")


if __name__ == "__main__":
    write()
