"""Makes hero.fbx and hero.expected.txt beside this script. Run it in Blender: see README.md."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import bpy

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER))  # Blender does not look for modules beside a script.

from hero_body import make_body, make_rig  # noqa: E402
from hero_clips import RATE, add_clips, posed_points  # noqa: E402
from hero_paint import add_material  # noqa: E402

TEXTURE = "hero.png"
EXPECTED_FRAMES = {"walk": (0, 7, 17), "wave": (0, 15, 30)}
EXPECTED_POINTS = 40


def export_fbx(path: Path) -> None:
    # The exporter has no option to leave out the texture's absolute path.
    with patch("io_scene_fbx.export_fbx_bin._gen_vid_path", return_value=(TEXTURE, TEXTURE)):
        bpy.ops.export_scene.fbx(
            filepath=str(path), path_mode="COPY", embed_textures=True, add_leaf_bones=False,
            use_mesh_modifiers=False, bake_anim_use_all_actions=False,
            bake_anim_use_nla_strips=True, bake_anim_simplify_factor=0.001)


def telling_points(body: bpy.types.Object) -> list[int]:
    """The point with most influences, the one that blinks most, then each furthest from those."""
    points = body.data.vertices
    blink = body.data.shape_keys.key_blocks["blink"].data
    chosen = [max(points, key=lambda p: len(p.groups)),
              max(points, key=lambda p: (blink[p.index].co - p.co).length)]
    while len(chosen) < EXPECTED_POINTS:
        chosen.append(max(points, key=lambda p: min((p.co - q.co).length for q in chosen)))
    return sorted(point.index for point in chosen)


def write_expected(rig: bpy.types.Object, body: bpy.types.Object, path: Path) -> None:
    """Where Blender itself puts points, for tests to compare with."""
    indices = telling_points(body)
    lines = []
    for strip in rig.animation_data.nla_tracks[0].strips:
        for frame in EXPECTED_FRAMES[strip.name]:
            bpy.context.scene.frame_set(int(strip.frame_start) + frame)
            points = posed_points(body)
            for index in indices:
                x, y, z = points[index]
                lines.append(f"{strip.name} {frame / RATE:.9f} {index} {x:.6f} {z:.6f} {-y:.6f}\n")
    path.write_bytes("".join(lines).encode())


def main() -> None:
    bpy.data.batch_remove(list(bpy.data.objects))
    rig = make_rig()
    body = make_body(rig)
    with TemporaryDirectory() as scratch:
        add_material(body, Path(scratch) / TEXTURE)
    add_clips(rig, body)
    export_fbx(FOLDER / "hero.fbx")
    write_expected(rig, body, FOLDER / "hero.expected.txt")


if __name__ == "__main__":
    main()
