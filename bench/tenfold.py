"""Times every command on a character the size of the corpus's largest, and on one ten times that.

The character is a starfish: arms of ten joints, each inside a tube with six weights on a point.
"""
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path
from typing import Any

SINEW = Path(__file__).resolve().parent.parent / "build" / "release" / "bin" / "sinew"
LINKS, SIDES = 10, 20
# Points, joints and frames. Each in turn is the corpus's largest, and then ten times that.
CASES = {"points": ((30_000, 300_000), (60, 60), (30, 30)),
         "joints": ((20_000, 20_000), (920, 9200), (30, 30)),
         "frames": ((7000, 7000), (60, 60), (2750, 27_500))}
COMMANDS = ["info IN", "pose IN --time 0.5 -o o.obj", "render IN -o o.png", "render IN -o o.gif",
            "check IN -o o.html", "fix IN -o o.glb", "diff IN IN",
            *(f"convert IN -o o.{end}" for end in "glb fbx sinew ma bvh mesh xml csv".split()),
            *(f"info o.{end}" for end in "fbx sinew ma bvh xml csv".split()),
            "convert IN --thin --prune-joints --root-motion ground -o o.glb",
            *(f"convert IN --compress -o o.{end}" for end in ("glb", "sinew")),
            "convert IN --lod 25% -o o.glb", "convert IN --join-meshes --max-joints 32 -o o.glb",
            *(f"weights {tool} IN -o o.glb" for tool in "bind limit smooth mirror prune".split()),
            "weights transfer o.obj --from IN -o o.glb", "batch art -o out --to glb --force"]


class Gltf:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Any] = []
        self.accessors: list[Any] = []

    def add(self, code: str, parts: int, numbers: list[Any]) -> int:
        block = array(code, numbers).tobytes()
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(block)})
        self.data += block
        self.accessors.append({"bufferView": len(self.views) - 1, "count": len(numbers) // parts,
                               "componentType": {"f": 5126, "I": 5125, "H": 5123}[code],
                               "type": {1: "SCALAR", 16: "MAT4"}.get(parts, f"VEC{parts}")})
        return len(self.accessors) - 1


def add_tubes(file: Gltf, headings: list[float], rings: int) -> dict[str, Any]:
    places: list[float] = []
    corners: list[int] = []
    joints: list[list[int]] = [[], []]
    weights: list[list[float]] = [[], []]
    radius = min(0.05, 0.2 / len(headings))
    for arm, heading in enumerate(headings):
        for ring in range(rings):
            along = ring / (rings - 1)
            first = min(max(round(along * LINKS) - 3, 0), LINKS - 6)
            pulls = [1 / (1 + (along * LINKS - first - at) ** 2) for at in range(6)]
            for side in range(SIDES):
                here, angle = len(places) // 3, 2 * math.pi * side / SIDES
                across, out = radius * math.cos(angle), 0.1 + along
                places += [out * math.sin(heading) + across * math.cos(heading),
                           radius * math.sin(angle),
                           out * math.cos(heading) - across * math.sin(heading)]
                row = [arm * LINKS + first + at for at in range(6)] + [0, 0]
                shares = [pull / sum(pulls) for pull in pulls] + [0, 0]
                for half in range(2):
                    joints[half] += row[4 * half:4 * half + 4]
                    weights[half] += shares[4 * half:4 * half + 4]
                beside = here - side + (side + 1) % SIDES
                if ring > 0:
                    corners += [here - SIDES, beside - SIDES, beside, here - SIDES, beside, here]
    attributes = {"POSITION": file.add("f", 3, places)}
    for half in range(2):
        attributes[f"JOINTS_{half}"] = file.add("H", 4, joints[half])
        attributes[f"WEIGHTS_{half}"] = file.add("f", 4, weights[half])
    return {"attributes": attributes, "indices": file.add("I", 1, corners)}


def write_starfish(path: Path, points: int, joints: int, frames: int) -> None:
    file, arms = Gltf(), joints // LINKS
    headings = [2 * math.pi * (arm + 0.5) / arms for arm in range(arms)]
    times = file.add("f", 1, [frame / 30 for frame in range(frames)])
    nodes: list[Any] = []
    binds: list[float] = []
    samplers = []
    for joint in range(joints):
        heading, link = headings[joint // LINKS], joint % LINKS
        step = [0.1 * math.sin(heading), 0, 0.1 * math.cos(heading)]
        nodes.append({"name": f"link{joint}", "translation": step,
                      "children": [joint + 1] if link < LINKS - 1 else []})
        binds += [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-part * (link + 1) for part in step), 1]
        halves = [0.1 * math.sin(frame / 7 + joint) for frame in range(frames)]
        rotations = [part for half in halves for part in (math.sin(half), 0, 0, math.cos(half))]
        samplers.append({"input": times, "output": file.add("f", 4, rotations)})
    nodes += [{"name": "hub", "children": list(range(0, joints, LINKS))}, {"mesh": 0, "skin": 0}]
    document = {
        "asset": {"version": "2.0"}, "nodes": nodes,
        "meshes": [{"primitives": [add_tubes(file, headings, max(2, points // arms // SIDES))]}],
        "skins": [{"joints": list(range(joints)), "inverseBindMatrices": file.add("f", 16, binds)}],
        "animations": [{"samplers": samplers, "channels": [
            {"sampler": at, "target": {"node": at, "path": "rotation"}} for at in range(joints)]}],
        "accessors": file.accessors, "bufferViews": file.views,
        "buffers": [{"uri": "starfish.bin", "byteLength": len(file.data)}]}
    path.write_text(json.dumps(document))
    path.with_name("starfish.bin").write_bytes(file.data)


def measure(command: str, folder: Path) -> tuple[float, float] | None:
    """Seconds and megabytes, or None if it is refused."""
    start = time.perf_counter()
    # A child of this process would count the memory that it was forked with.
    done = subprocess.run(["time", "-f", "%M", SINEW, *command.replace("IN", "art/a.gltf").split()],
                          cwd=folder, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    return None if done.returncode > 1 else (seconds, int(done.stderr.split()[-1]) / 1024)


def main() -> None:
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch) / size for size in ("small", "large")]
            for folder, counts in zip(folders, zip(*CASES[name])):
                os.makedirs(folder / "art")
                write_starfish(folder / "art" / "a.gltf", *counts)
            print(f"Ten times the {name}")
            for command in COMMANDS:
                small, large = (measure(command, folder) for folder in folders)
                print(f"  {command[:44]:44}", "refused" if not small or not large else
                      f"{large[0]:7.2f} s {large[0] / small[0]:5.1f}x "
                      f"{large[1]:6.0f} MB {large[1] / small[1]:5.1f}x", flush=True)


if __name__ == "__main__":
    main()
