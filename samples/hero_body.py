"""The figure's skeleton, surface and weights.

Blender's space, in metres: Z is up, the figure faces -Y, and its left is +X. The surface is a
coarse cage of tubes, subdivided once. Each tube unrolls into its own rectangle of the texture.
"""

from math import cos, pi, radians, sin, tau
from typing import Collection, NamedTuple

import bmesh
import bpy
from mathutils import Vector

X, Y, Z = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))

# The left arm in the bind pose, an A.
SHOULDER = Vector((0.165, 0, 0.85))
ALONG_ARM = Vector((cos(radians(35)), 0, -sin(radians(35))))
ABOVE_ARM = ALONG_ARM.cross(Y)
LEG_X = 0.092
EYE = Vector((0.078, -0.169, 1.135))


def on_arm(distance: float) -> Vector:
    return SHOULDER + distance * ALONG_ARM


# Name, parent, head and tail. Whatever ends in .L has a mirror image ending in .R.
BONES = [
    ("hips", "", (0, 0, 0.54), (0, 0, 0.64)),
    ("spine", "hips", (0, 0, 0.64), (0, 0, 0.76)),
    ("chest", "spine", (0, 0, 0.76), (0, 0, 0.92)),
    ("neck", "chest", (0, 0, 0.92), (0, 0, 0.99)),
    ("head", "neck", (0, 0, 0.99), (0, 0, 1.35)),
    ("shoulder.L", "chest", (0.04, 0, 0.87), SHOULDER),
    ("upper_arm.L", "shoulder.L", SHOULDER, on_arm(0.18)),
    ("forearm.L", "upper_arm.L", on_arm(0.18), on_arm(0.33)),
    ("hand.L", "forearm.L", on_arm(0.33), on_arm(0.45)),
    ("thigh.L", "hips", (LEG_X, 0, 0.53), (LEG_X, 0, 0.31)),
    ("shin.L", "thigh.L", (LEG_X, 0, 0.31), (LEG_X, 0, 0.10)),
    ("foot.L", "shin.L", (LEG_X, 0, 0.10), (LEG_X, -0.14, 0.03)),
]

# Each part's rectangle of the texture, in sixteenths: left, bottom, right, top.
ISLANDS: dict[str, tuple[float, float, float, float]] = {
    "head": (0, 11, 11, 16), "hat": (11, 12, 16, 16), "scarf": (11, 11, 16, 12),
    "torso": (0, 5, 10, 11), "arm.L": (10, 6, 13, 11), "arm.R": (13, 6, 16, 11),
    "leg.L": (0, 0, 3, 5), "leg.R": (3, 0, 6, 5),
    "boot.L": (6, 0, 9, 3), "boot.R": (9, 0, 12, 3),
    "eye.L": (6, 3, 8, 5), "eye.R": (8, 3, 10, 5),
    "ear.L": (10, 3, 12, 6), "ear.R": (12, 3, 14, 6),
    "thumb.L": (12, 0, 14, 3), "thumb.R": (14, 0, 16, 3),
    "nose": (14, 3, 16, 4), "bobble": (14, 4, 16, 6),
}
ISLAND_MARGIN = 0.125

Ring = list[bmesh.types.BMVert]


class Side(NamedTuple):
    """Turns a description of the left side into one of this side."""

    suffix: str
    sign: int

    def name(self, left: str) -> str:
        return left.replace(".L", self.suffix)

    def point(self, left: Collection[float]) -> Vector:
        return Vector(left) * Vector((self.sign, 1, 1))


LEFT, RIGHT = Side(".L", 1), Side(".R", -1)
BONE_NAMES = list(dict.fromkeys(side.name(bone[0]) for side in (LEFT, RIGHT) for bone in BONES))


class Cage:
    """A mesh under construction. New points go on `side`."""

    def __init__(self) -> None:
        self.mesh = bmesh.new()
        self.uvs = self.mesh.loops.layers.uv.new("UVMap")
        self.weights = self.mesh.verts.layers.deform.new()
        self.side = LEFT

    def point(self, position: Collection[float], bones: str) -> bmesh.types.BMVert:
        """A point shared equally by `bones`, which are separated by spaces."""
        point = self.mesh.verts.new(self.side.point(position))
        names = self.side.name(bones).split()
        for name in names:
            point[self.weights][BONE_NAMES.index(name)] = 1 / len(names)
        return point

    def ring(self, centre: Vector, start: Vector, quarter: Vector, count: int, bones: str) -> Ring:
        """An ellipse, given the offsets of its first point and of the one a quarter-turn on."""
        angles = (tau * i / count for i in range(count))
        return [self.point(centre + cos(a) * start + sin(a) * quarter, bones) for a in angles]

    def tube(self, part: str, rings: list[Ring], holes: Collection[Ring] = ()) -> None:
        """Joins each ring to the next. A ring of one point closes an end."""
        left, bottom, right, top = ISLANDS[self.side.name(part)]
        left, right = left + ISLAND_MARGIN, right - ISLAND_MARGIN
        bottom, top = bottom + ISLAND_MARGIN, top - ISLAND_MARGIN
        count = len(rings[1])
        for row in range(len(rings) - 1):
            for column in range(count):
                corners = {}
                for up, along in (0, 0), (0, 1), (1, 1), (1, 0):
                    r, c = row + up, column + along
                    across = (c if len(rings[r]) > 1 else column + 0.5) / count
                    u = left + (right - left) * across
                    v = bottom + (top - bottom) * r / (len(rings) - 1)
                    corners[rings[r][c % len(rings[r])]] = (u / 16, v / 16)
                if not any(point in corners for hole in holes for point in hole):
                    for loop in self.mesh.faces.new(corners).loops:
                        loop[self.uvs].uv = corners[loop.vert]

    def ball(self, part: str, centre: Vector, radii: tuple[float, float, float], bones: str,
             count: int = 6, bands: int = 3) -> None:
        across, deep, tall = radii
        rings = [[self.point(centre - tall * Z, bones)]]
        for angle in (pi * band / bands for band in range(1, bands)):
            rings.append(self.ring(centre - cos(angle) * tall * Z, sin(angle) * deep * Y,
                                   sin(angle) * across * X, count, bones))
        self.tube(part, rings + [[self.point(centre + tall * Z, bones)]])


def add_arm(cage: Cage, socket: Ring) -> None:
    sections = [  # Distance from the shoulder, half thickness, half width, bones.
        (0.06, 0.062, 0.064, "upper_arm.L"), (0.13, 0.056, 0.058, "upper_arm.L"),
        (0.18, 0.054, 0.056, "upper_arm.L forearm.L"), (0.23, 0.053, 0.055, "forearm.L"),
        (0.305, 0.054, 0.056, "forearm.L"), (0.315, 0.030, 0.034, "forearm.L hand.L"),
        (0.37, 0.040, 0.060, "hand.L"), (0.44, 0.032, 0.055, "hand.L"),
    ]
    rings = [cage.ring(on_arm(distance), -thick * ABOVE_ARM, wide * Y, 8, bones)
             for distance, thick, wide, bones in sections]
    cage.tube("arm.L", [socket, *rings, [cage.point(on_arm(0.465), "hand.L")]])
    cage.ball("thumb.L", on_arm(0.372) - 0.054 * Y, (0.027, 0.042, 0.026), "hand.L")


def add_leg(cage: Cage, socket: Ring) -> None:
    sections = [  # Height, radius, bones.
        (0.44, 0.088, "thigh.L"), (0.37, 0.078, "thigh.L"), (0.31, 0.073, "thigh.L shin.L"),
        (0.25, 0.070, "shin.L"), (0.185, 0.068, "shin.L"), (0.175, 0.082, "shin.L"),
        (0.125, 0.082, "shin.L"), (0.12, 0.052, "shin.L"), (0.06, 0.050, "foot.L"),
    ]
    rings = [cage.ring(Vector((LEG_X, 0, z)), -radius * X, radius * Y, 8, bones)
             for z, radius, bones in sections]
    cage.tube("leg.L", [socket, *rings, [cage.point((LEG_X, 0, 0.04), "foot.L")]])
    # The boot dips below the ground, where `tidy` flattens it into a sole.
    cage.ball("boot.L", Vector((LEG_X, -0.04, 0.035)), (0.083, 0.14, 0.085), "foot.L", 8, 4)


def add_trunk_and_limbs(cage: Cage) -> None:
    """One closed surface: the limbs grow from openings in the torso."""
    sections = [  # Height, half width, half depth, bones.
        (0.52, 0.182, 0.125, "hips"), (0.59, 0.186, 0.148, "hips"),
        (0.68, 0.176, 0.146, "spine"), (0.78, 0.162, 0.128, "spine chest"),
        (0.85, 0.165, 0.115, "chest"), (0.915, 0.155, 0.095, "chest"),
        (0.945, 0.065, 0.060, "neck"), (1.0, 0.055, 0.055, "head"),
    ]
    rings = [cage.ring(z * Z, deep * Y, wide * X, 12, bones) for z, wide, deep, bones in sections]
    armholes = [rings[4][3], rings[4][-3]]
    cage.tube("torso", rings + [[cage.point(1.02 * Z, "head")]], [armholes])
    crotch = cage.point(0.47 * Z, "hips")
    around_armhole = [(3, 3), (3, 2), (4, 2), (5, 2), (5, 3), (5, 4), (4, 4), (3, 4)]
    for cage.side in RIGHT, LEFT:
        socket = [rings[row][cage.side.sign * column] for row, column in around_armhole]
        for point in socket[2:7]:
            point[cage.weights].clear()
            point[cage.weights][BONE_NAMES.index(cage.side.name("shoulder.L"))] = 1
        add_arm(cage, socket)
        add_leg(cage, [crotch] + [rings[0][cage.side.sign * column] for column in range(7)])
    for point in armholes:
        cage.mesh.verts.remove(point)


def add_head(cage: Cage) -> None:
    cage.ball("scarf", 0.945 * Z, (0.145, 0.135, 0.058), "neck", 8, 4)
    cage.ball("head", 1.14 * Z, (0.228, 0.203, 0.195), "head", 12, 7)
    cage.ball("nose", Vector((0, -0.187, 1.095)), (0.030, 0.028, 0.024), "head")
    cage.ball("bobble", Vector((0, 0.05, 1.448)), (0.072, 0.072, 0.064), "head", 6, 4)
    profile = [(1.215, 0.19), (1.21, 0.238), (1.275, 0.232), (1.28, 0.208), (1.35, 0.175),
               (1.40, 0.095)]
    tilted = Vector((0, 0.92, -0.17))  # The hat is pushed back off the forehead.
    rings = [cage.ring(Vector((0, 0.2 * (z - 1.19), z)), radius * tilted, radius * X, 12, "head")
             for z, radius in profile]
    cage.tube("hat", [[cage.point(1.25 * Z, "head")], *rings,
                      [cage.point((0, 0.045, 1.41), "head")]])
    for cage.side in RIGHT, LEFT:
        cage.ball("eye.L", EYE, (0.029, 0.020, 0.039), "head", 6, 4)
        cage.ball("ear.L", Vector((0.212, 0, 1.115)), (0.038, 0.026, 0.052), "head")


def part_of(mesh: bpy.types.Mesh, face: bpy.types.MeshPolygon) -> str:
    u, v = 16 * mesh.uv_layers[0].data[face.loop_start].uv
    return next(part for part, (left, bottom, right, top) in ISLANDS.items()
                if left < u < right and bottom < v < top)


def tidy(mesh: bpy.types.Mesh) -> None:
    """Rounding makes the two sides agree exactly, and the file smaller."""
    for point in mesh.vertices:
        point.co = Vector([round(value * 8192) / 8192 for value in point.co])
        point.co.z = max(point.co.z, 0)
    for face in mesh.polygons:
        face.use_smooth = True
        left, _, right, _ = ISLANDS[part_of(mesh, face)]
        uvs = [mesh.uv_layers[0].data[loop].uv for loop in face.loop_indices]
        mirrored = (uvs[2] - uvs[0]).cross(uvs[3] - uvs[1]) < 0
        for uv in uvs:
            if mirrored:
                uv.x = (left + right) / 16 - uv.x
            uv[:] = [round(value * 1024) / 1024 for value in uv]


def smooth_weights(body: bpy.types.Object) -> None:
    """Blurs weights along edges. Around the chest this gives points more than four."""
    rows = [[0.0] * len(BONE_NAMES) for _ in body.data.vertices]
    for point in body.data.vertices:
        for entry in point.groups:
            rows[point.index][entry.group] = entry.weight
    nearby = [[index] for index in range(len(rows))]
    for a, b in (edge.vertices for edge in body.data.edges):
        nearby[a].append(b)
        nearby[b].append(a)
    for _ in range(4):
        rows = [[sum(weights) / len(near) for weights in zip(*(rows[i] for i in near))]
                for near in nearby]
    for index, row in enumerate(rows):
        kept = [weight if weight > 0.005 else 0 for weight in row]
        for group, weight in zip(body.vertex_groups, kept):
            if weight > 0:
                group.add([index], weight / sum(kept), "REPLACE")
            else:
                group.remove([index])


def add_blink(body: bpy.types.Object) -> None:
    body.shape_key_add(name="Basis")
    blink = body.shape_key_add(name="blink")
    eyes = {index for face in body.data.polygons if part_of(body.data, face).startswith("eye")
            for index in face.vertices}
    for index in eyes:
        point = blink.data[index].co
        point.z = EYE.z + 0.15 * (point.z - EYE.z)


def add_object(name: str, data: bpy.types.ID) -> bpy.types.Object:
    added = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(added)
    return added


def make_rig() -> bpy.types.Object:
    rig = add_object("rig", bpy.data.armatures.new("rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    for side in LEFT, RIGHT:
        for name, parent, head, tail in BONES:
            if side.name(name) not in bones:
                bone = bones.new(side.name(name))
                bone.head, bone.tail = side.point(head), side.point(tail)
                bone.parent = bones.get(side.name(parent))
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def make_body(rig: bpy.types.Object) -> bpy.types.Object:
    cage = Cage()
    add_trunk_and_limbs(cage)
    add_head(cage)
    bmesh.ops.recalc_face_normals(cage.mesh, faces=cage.mesh.faces)
    body = add_object("hero", bpy.data.meshes.new("hero"))
    for name in BONE_NAMES:
        body.vertex_groups.new(name=name)
    cage.mesh.to_mesh(body.data)

    subdivision = body.modifiers.new("subdivision", "SUBSURF")
    subdivision.levels, subdivision.uv_smooth = 1, "NONE"
    bpy.context.view_layer.objects.active = body
    bpy.ops.object.modifier_apply(modifier=subdivision.name)
    tidy(body.data)
    smooth_weights(body)
    add_blink(body)
    body.parent = rig
    body.modifiers.new("skin", "ARMATURE").object = rig
    return body
