"""What the sinew program runs in a Blender that has no window."""
import bpy

from .export import export_scene


def run(output: str) -> None:
    # Some failures to open a file leave Blender running, on its default cube.
    if not bpy.data.filepath:
        raise SystemExit(1)
    # Sinew reads the textures itself, so that a file cannot name just any on the disk.
    export_scene(bpy.context, output, embed_textures=False)
