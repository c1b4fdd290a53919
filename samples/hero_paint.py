"""The figure's texture. Colour is a function of place on the body, so it is unbroken at seams."""

from math import atan2, ceil, floor, hypot, tau
from pathlib import Path
from typing import Callable, Iterator

import bpy
from mathutils import Vector
from mathutils.geometry import barycentric_transform, intersect_point_tri_2d

from hero_body import ALONG_ARM, EYE, SHOULDER, part_of

SIZE = 1024

SKIN, BLUSH, LIPS = 0xF6C9A0, 0xF2A48C, 0x8A3B32
HAIR, INK, CREAM = 0x6B3E26, 0x241C24, 0xFBF3E0
RED, DARK_RED, GOLD = 0xE2553F, 0xC4412F, 0xF4B73B
DENIM, PALE_DENIM, LEATHER = 0x2F7396, 0x74AEC6, 0x7A4A2C

Texel = tuple[int, int]


def head(p: Vector) -> int:
    turn = atan2(abs(p.x), -p.y)  # From 0 at the nose to pi at the nape.
    fringe = 1.195 + 0.12 * ((turn / 0.36 + 0.5) % 1 - 0.5) ** 2
    hairline = fringe if turn < 1.15 else max(1.02, 1.2 - 0.2 * (turn - 1.0))
    if p.z > hairline:
        return HAIR
    if p.y < 0:
        if p.z < 1.062 and hypot(p.x, 1.15 * (p.z - 1.062)) < 0.043:
            return BLUSH if hypot(p.x, p.z - 1.012) < 0.027 else LIPS
        if hypot(abs(p.x) - 0.125, 1.3 * (p.z - 1.08)) < 0.03:
            return BLUSH
    return SKIN


def eye(p: Vector) -> int:
    glint = hypot(abs(p.x) - EYE.x + 0.004, p.z - EYE.z - 0.013) < 0.008
    return CREAM if glint else INK


def hat(p: Vector) -> int:
    height = p.z + 0.185 * p.y  # Square to the tilted brim.
    if height < 1.281:
        return DARK_RED if atan2(abs(p.x), p.y) / tau * 36 % 1 < 0.3 else RED
    return CREAM if 1.315 < height < 1.34 else RED


def stripes(distance: float) -> int:
    return GOLD if distance / 0.06 % 1 < 0.5 else CREAM


def torso(p: Vector) -> int:
    """Dungarees over a striped jumper."""
    x = abs(p.x)
    if p.y < 0 and hypot(x - 0.072, p.z - 0.785) < 0.014:
        return GOLD
    if p.y < 0 and p.z < 0.735 and hypot(x, min(p.z - 0.7, 0)) < 0.055:
        return PALE_DENIM
    side_opening = hypot(max(0.2 - x, 0), max(0.76 - p.z, 0)) < 0.102
    neck_opening = x < 0.052 and p.z > 0.81
    return stripes(p.z) if side_opening or neck_opening else DENIM


def arm(p: Vector) -> int:
    distance = (Vector((abs(p.x), p.y, p.z)) - SHOULDER).dot(ALONG_ARM)
    if distance > 0.314:
        return SKIN
    return GOLD if distance < 0.06 else stripes(distance - 0.03)


def leg(p: Vector) -> int:
    return DENIM if p.z > 0.182 else PALE_DENIM if p.z > 0.122 else LEATHER


PAINTERS: dict[str, Callable[[Vector], int]] = {
    "head": head, "eye": eye, "hat": hat, "torso": torso, "arm": arm, "leg": leg,
    "boot": lambda p: CREAM if p.z < 0.022 else LEATHER,
    "ear": lambda _: SKIN, "thumb": lambda _: SKIN, "nose": lambda _: BLUSH,
    "scarf": lambda _: RED, "bobble": lambda _: CREAM,
}


def texels_of(mesh: bpy.types.Mesh,
              triangle: bpy.types.MeshLoopTriangle) -> Iterator[tuple[Texel, Vector]]:
    """Each texel that a triangle covers, with its place on the body."""
    flat = [(SIZE * mesh.uv_layers[0].data[loop].uv).to_3d() for loop in triangle.loops]
    solid = [mesh.vertices[index].co for index in triangle.vertices]
    for y in range(floor(min(p.y for p in flat)), ceil(max(p.y for p in flat))):
        for x in range(floor(min(p.x for p in flat)), ceil(max(p.x for p in flat))):
            centre = Vector((x + 0.5, y + 0.5, 0))
            if intersect_point_tri_2d(centre, *flat):
                yield (x, y), barycentric_transform(centre, *flat, *solid)


def bleed(colours: dict[Texel, int]) -> None:
    """Spreads the islands over the gaps, so that filtering finds no background at a seam."""
    queue = sorted(colours)
    for x, y in queue:
        for near in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            if near not in colours and 0 <= min(near) and max(near) < SIZE:
                colours[near] = colours[x, y]
                queue.append(near)


def paint(mesh: bpy.types.Mesh, png: Path) -> bpy.types.Image:
    colours = {}
    mesh.calc_loop_triangles()
    for triangle in mesh.loop_triangles:
        painter = PAINTERS[part_of(mesh, mesh.polygons[triangle.polygon_index]).split(".")[0]]
        for texel, place in texels_of(mesh, triangle):
            colours[texel] = painter(place)
    bleed(colours)
    image = bpy.data.images.new(png.name, SIZE, SIZE)
    image.pixels = [byte / 255 for y in range(SIZE) for x in range(SIZE)
                    for byte in (*colours[x, y].to_bytes(3, "big"), 255)]
    image.filepath_raw = str(png)
    image.save()
    image.pack()
    return image


def add_material(body: bpy.types.Object, png: Path) -> None:
    material = bpy.data.materials.new("hero")
    material.use_nodes = True
    tree = material.node_tree
    shader, texture = tree.nodes["Principled BSDF"], tree.nodes.new("ShaderNodeTexImage")
    texture.image = paint(body.data, png)
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    shader.inputs["Base Color"].default_value = (1, 1, 1, 1)  # Readers multiply the texture by it.
    shader.inputs["Roughness"].default_value = 0.8
    body.data.materials.append(material)
