"""drive.py SINEW SAMPLE FOLDER: uses the real viewer with a mouse, in an X server of its own."""
import os
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path

sinew, sample, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
PICTURE = (230, 0, 1000, 450)
STATUS = (330, 585, 900, 605)
SELECTION = (1000, 110, 1280, 200)


def pixels(box):
    """From the screen that Xvfb keeps as an XWD file."""
    screen = (folder / "Xvfb_screen0").read_bytes()
    header = struct.unpack(">25I", screen[:100])
    start, stride = header[0] + 12 * header[19], header[12]
    left, top, right, bottom = box
    return b"".join(screen[start + y * stride + 4 * left:start + y * stride + 4 * right]
                    for y in range(top, bottom))


def settled(box):
    last = None
    for _ in range(100):
        time.sleep(0.3)
        now = pixels(box)
        if now == last:
            return now
        last = now
    sys.exit("the picture never stood still")


def expect_change(what, action, box=PICTURE):
    before = settled(box)
    action()
    for _ in range(300):
        if pixels(box) != before:
            return
        time.sleep(0.1)
    sys.exit(f"nothing changed after {what}")


def mouse(*steps):
    for step in steps:
        subprocess.run(["xdotool", *step.split()], check=True)
        time.sleep(0.25)


def click(x, y):
    mouse(f"mousemove {x} {y}", "mousedown 1", "mouseup 1")


def start():
    global viewer
    viewer = subprocess.Popen([sinew, "view", hero])
    subprocess.run(["xdotool", "search", "--sync", "--name", "hero.fbx - Sinew"], check=True,
                   timeout=60, stdout=subprocess.DEVNULL)


def replace_file():
    subprocess.run([sinew, "weights", "smooth", sample, "--iterations", "60", "-o", hero],
                   check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


hero = shutil.copy(sample, folder / "hero.fbx")
viewer = None
server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset",
                           "-nolisten", "tcp", "-fbdir", folder], stdout=subprocess.PIPE)
try:
    os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
    os.environ.pop("WAYLAND_DISPLAY", None)
    expect_change("opening", start)
    expect_change("scrubbing", lambda: click(460, 677))
    click(790, 700)
    expect_change("blending in a second clip", lambda: click(790, 672))
    expect_change("changing the blend", lambda: click(945, 700))
    expect_change("picking a point", lambda: click(615, 300), SELECTION)
    expect_change("picking a joint", lambda: click(150, 235))
    expect_change("turning it", lambda: click(1112, 150))
    expect_change("orbiting", lambda: mouse("mousemove 800 300", "mousedown 1", "mousemove 760 300",
                                            "mouseup 1"))
    expect_change("the file changed", replace_file)
    kept = settled(PICTURE)
    expect_change("the file broke", lambda: Path(hero).write_text("no character"), STATUS)
    if settled(PICTURE) != kept or viewer.poll() is not None:
        sys.exit("a file that failed to load took the last character away")
finally:
    for process in filter(None, [viewer, server]):
        process.terminate()
        process.wait()
