"""follow.py SINEW: does what the manual says, with files made from the sample.

In `sh` blocks, each `sinew` line must succeed, or exit as its comment says. In `console` blocks it
must also print what is shown, but for the digits. Each `cpp` block must be part of a file that the
build compiles, or a whole program, which tests/install builds. Links must resolve, and the index
must list every page.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
os.environ["PATH"] = str(Path(sys.argv[1]).resolve().parent) + os.pathsep + os.environ["PATH"]
PAGES = sorted((ROOT / "docs").rglob("*.md"))
OPTIONS = "docs/reference/options.md"
faults = []

# The files that the manual's commands assume.
PREPARATION = """
mkdir samples art; for place in . samples art; do cp "$SAMPLE" $place; done
cp -r "${SAMPLE%/*}"/{moves,*.sinew.json,robot.gltf} .
printf 'v 0 0 0\\nv 0 1 0\\nv 0.1 0 0\\nf 1 2 3\\n' > sword.obj
for format in glb ma sinew; do sinew convert hero.fbx -o hero.$format; done
sinew convert hero.fbx --clip walk --no-mesh -o walk.fbx
sinew convert hero.fbx --clip walk --rename 'walk=Take 001' --no-mesh -o run.fbx
sinew convert hero.fbx --clip wave --units cm -o take.bvh
cp sword.obj belt.obj; echo 'f 3 2 1' >> belt.obj
sinew convert hero.fbx --attach sword.obj=chest --drop-mesh hero --prune-joints -o torso.glb
sinew convert hero.fbx --attach belt.obj=shin.L --drop-mesh hero --prune-joints -o legs.glb
cp hero.glb body.glb
sinew convert hero.fbx -o hero_lod1.obj
sinew pose hero.fbx --clip walk --time 0.2 -o mine.obj
printf 'neck = head\\nhips = pelvis\\n' > joints.txt
"""
MAKE_BLEND = ("import bpy; bpy.ops.object.armature_add();"
              "bpy.data.objects['Cube'].select_set(True);"
              "bpy.ops.object.parent_set(type='ARMATURE_AUTO');"
              "bpy.ops.wm.save_as_mainfile(filepath='%s')")


def shell(line, folder):
    return subprocess.run(["bash", "-ec", line], cwd=folder, text=True, capture_output=True,
                          env={**os.environ, "SAMPLE": str(ROOT / "samples" / "hero.fbx")})


def prepare(folder):
    shell(PREPARATION, folder).check_returncode()
    if shutil.which("blender"):
        subprocess.run(["blender", "-b", "--factory-startup", "-noaudio", "--python-expr",
                        MAKE_BLEND % (folder / "hero.blend")], check=True, capture_output=True,
                       env={**os.environ, "PATH": os.path.dirname(shutil.which("blender"))})


def run(page, line, folder, shown=None):
    if line.startswith("sinew view") or (".blend" in line and not shutil.which("blender")):
        return
    done = shell(line, folder)
    wanted = re.search(r"#.*exits with (\d)", line)
    if done.returncode not in ([int(wanted[1])] if wanted else [0, 1] if shown else [0]):
        faults.append(f"{page}: `{line}` exited with {done.returncode}: {done.stderr}")
    elif shown and re.sub(r"[\d.]+", "0", done.stdout) != re.sub(r"[\d.]+", "0", shown):
        faults.append(f"{page}: `{line}` printed:\n{done.stdout}")


def code_lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def follow(page, folder, sources):
    text, name = page.read_text("utf-8"), page.relative_to(ROOT).as_posix()
    for kind, block in re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL):
        if kind == "sh":
            for line in code_lines(block.replace("\\\n", "")):
                if line.startswith("sinew "):
                    run(name, line, folder)
        elif kind == "console":
            for line, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", block, re.MULTILINE):
                run(name, line, folder, shown)
        elif kind in ("c", "cpp") and not (page.name == "library.md" and "int main" in block):
            if not any("\n".join(code_lines(block)) in source for source in sources):
                faults.append(f"{name}: no compiled file has this:\n{block}")

    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
        file = page.parent / target if target else page
        if not file.exists() or anchor and anchor not in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                for title in re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)]:
            faults.append(f"{name}: the link to {target}#{anchor} is broken")


def main():
    sources = ["\n".join(code_lines(file.read_text("utf-8")))
               for part in ("src", "examples") for file in (ROOT / part).rglob("*.c*")]
    with tempfile.TemporaryDirectory() as scratch:
        prepared = Path(scratch) / "prepared"
        prepared.mkdir()
        prepare(prepared)
        for page in [ROOT / "README.md", *PAGES]:
            folder = Path(scratch) / page.relative_to(ROOT)
            follow(page, shutil.copytree(prepared, folder), sources)
    index = (ROOT / "docs" / "README.md").read_text("utf-8")
    for name in (page.relative_to(ROOT / "docs").as_posix() for page in PAGES):
        if name != "README.md" and f"]({name})" not in index:
            faults.append(f"docs/README.md does not list {name}")
    if shell("sinew manual", ROOT).stdout != (ROOT / OPTIONS).read_text("utf-8"):
        faults.append(f"{OPTIONS} is out of date: run `sinew manual > {OPTIONS}`")
    sys.exit("\n".join(faults) or 0)


main()
