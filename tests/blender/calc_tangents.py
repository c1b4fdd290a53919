"""Run in Blender with `-- IN OUT`. IN is JSON: meshes, each with points, faces, and a UV and
perhaps a normal for each corner. OUT gets each corner's normal as Blender stores it, and its
tangent."""
import json
import sys
from pathlib import Path

import bpy


def shade(source):
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(source["points"], [], source["faces"])
    for corner, uv in zip(mesh.uv_layers.new().data, source["uvs"]):
        corner.uv = uv
    for face in mesh.polygons:
        face.use_smooth = bool(source["normals"])
    if source["normals"]:
        if hasattr(mesh, "use_auto_smooth"):
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set(source["normals"])
    mesh.calc_tangents()
    return [[*corner.normal, *corner.tangent, corner.bitangent_sign] for corner in mesh.loops]


meshes, results = (Path(name) for name in sys.argv[sys.argv.index("--") + 1:])
results.write_text(json.dumps([shade(mesh) for mesh in json.loads(meshes.read_text())]))
