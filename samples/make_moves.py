"""Writes moves/*.bvh: clips for a skeleton that is not the hero's.

It is 1.8 m tall, stands in a T-pose, and has three spine joints and toes. Lengths are in
centimetres, with Y up, and it faces +Z.
"""
from math import acos, atan2, cos, degrees, hypot, pi, sin, tau
from pathlib import Path
from typing import Callable, Iterator

Vector = tuple[float, float, float]
Angles = dict[str, Vector]  # Degrees about Z, X and Y.
Motion = Callable[[float], tuple[Vector, Angles]]

RATE = 30
THIGH, SHIN, ANKLE, HIP_X = 44, 41, 7, 9
SIDES = (("Left", 1), ("Right", -1))
JOINTS: list[tuple[str, str, Vector]] = [
    ("Hips", "", (0, 0, 0)), ("Spine", "Hips", (0, 10, 0)), ("Spine1", "Spine", (0, 13, 0)),
    ("Spine2", "Spine1", (0, 13, 0)), ("Neck", "Spine2", (0, 16, 0)), ("Head", "Neck", (0, 10, 0))]
TIPS: dict[str, Vector] = {"Head": (0, 22, 0)}
for side, x in SIDES:
    JOINTS += [(side + "Shoulder", "Spine2", (3 * x, 11, 0)),
               (side + "Arm", side + "Shoulder", (15 * x, 0, 0)),
               (side + "ForeArm", side + "Arm", (29 * x, 0, 0)),
               (side + "Hand", side + "ForeArm", (26 * x, 0, 0)),
               (side + "UpLeg", "Hips", (HIP_X * x, -4, 0)),
               (side + "Leg", side + "UpLeg", (0, -THIGH, 0)),
               (side + "Foot", side + "Leg", (0, -SHIN, 0)),
               (side + "ToeBase", side + "Foot", (0, -5, 13))]
    TIPS |= {side + "Hand": (17 * x, 0, 0), side + "ToeBase": (0, 0, 6)}


def leg(side: str, hip: Vector, ankle: Vector) -> Angles:
    """Two-bone IK, with the knee forward and the sole level."""
    x, y, z = (a - h for a, h in zip(ankle, hip))
    reach = min(hypot(x, y, z), THIGH + SHIN)
    out = degrees(atan2(x, -y))
    thigh = -degrees(atan2(z, hypot(x, y))
                     + acos((THIGH**2 + reach**2 - SHIN**2) / (2 * THIGH * reach)))
    knee = degrees(pi - acos((THIGH**2 + SHIN**2 - reach**2) / (2 * THIGH * SHIN)))
    return {side + "UpLeg": (out, thigh, 0), side + "Leg": (0, knee, 0),
            side + "Foot": (-out, -thigh - knee, 0)}


def ease(share: float) -> float:
    return (1 - cos(pi * min(max(share, 0), 1))) / 2


def stride(phase: float) -> tuple[Vector, Angles]:
    """Two steps, over 1.1 m. Each foot is down for three fifths of the time."""
    length = 110
    hips = (0, 89.5 - 2.5 * cos(2 * tau * (phase - 0.05)), length * phase)
    swing = cos(tau * phase)
    angles: Angles = {"Spine": (0, 4, 3 * swing), "Spine2": (0, 0, 6 * swing),
                      "Head": (0, -4, -9 * swing)}
    for side, x in SIDES:
        start = 0 if x > 0 else -0.5
        steps, own = divmod(phase - start, 1)
        lifted = max(own - 0.6, 0) / 0.4
        ankle = (HIP_X * x, ANKLE + 13 * sin(pi * lifted)**2,
                 length * (start + steps + 0.3 + ease(lifted)))
        angles |= leg(side, (HIP_X * x, hips[1] - 4, hips[2]), ankle)
        angles |= {side + "Arm": (-72 * x, 0, 30 * swing),
                   side + "ForeArm": (0, 0, -x * (35 - 15 * x * swing))}
    return hips, angles


def run(phase: float) -> tuple[Vector, Angles]:
    """Two steps, over 2.2 m. Each foot is down for three tenths of the time, the right first."""
    length = 220
    hips = (0, 87 - 3 * cos(2 * tau * (phase - 0.15)), length * phase)
    swing = -cos(tau * (phase + 0.1))
    angles: Angles = {"Spine": (0, 12, 4 * swing), "Spine2": (0, 0, 9 * swing),
                      "Head": (0, -10, -13 * swing)}
    for side, x in SIDES:
        start = -0.5 if x > 0 else 0
        steps, own = divmod(phase - start, 1)
        lifted = max(own - 0.3, 0) / 0.7
        ankle = (HIP_X * x, ANKLE + 30 * sin(pi * lifted**0.8),
                 length * (start + steps + 0.14 + (lifted + 3 * ease(lifted)) / 4))
        angles |= leg(side, (HIP_X * x, hips[1] - 4, hips[2]), ankle)
        angles |= {side + "Arm": (-70 * x, 0, 42 * swing),
                   side + "ForeArm": (0, 0, -x * (85 - 15 * x * swing))}
    return hips, angles


def jacks(phase: float) -> tuple[Vector, Angles]:
    """One jumping jack: a hop apart, and a hop together."""
    hop = (2 * phase % 1 - 0.25) / 0.5
    apart = ease(hop) if phase < 0.5 else 1 - ease(hop) if phase < 1 else 0
    air = 10 * sin(pi * hop)**2 if 0 < hop < 1 else 0
    hips = (0, 94 - 9 * cos(2 * tau * phase) - 2 * apart, 0)
    raised = (1 - cos(tau * phase)) / 2
    angles: Angles = {"Head": (0, -8 * raised, 0)}
    for side, x in SIDES:
        ankle = (x * (HIP_X + 1 + 24 * apart), ANKLE + 1.5 * air, 0)
        angles |= leg(side, (HIP_X * x, hips[1] - 4, 0), ankle)
        angles |= {side + "Shoulder": (12 * x * raised, 0, 0),
                   side + "Arm": (x * (100 * raised - 70), 0, 0),
                   side + "ForeArm": (0, 0, -20 * x)}
    return hips, angles


def hierarchy(name: str, offset: Vector, order: list[str]) -> Iterator[str]:
    order.append(name)
    is_root = len(order) == 1
    yield from (f"{'ROOT' if is_root else 'JOINT'} {name}", "{",
                "  OFFSET {} {} {}".format(*offset),
                f"  CHANNELS {'6 Xposition Yposition Zposition' if is_root else 3} "
                "Zrotation Xrotation Yrotation")
    for child, parent, place in JOINTS:
        if parent == name:
            yield from ("  " + line for line in hierarchy(child, place, order))
    if name in TIPS:
        yield from ("  End Site", "  {", "    OFFSET {} {} {}".format(*TIPS[name]), "  }")
    yield "}"


def write(motion: Motion, frames: int) -> None:
    order: list[str] = []
    lines = ["HIERARCHY", *hierarchy("Hips", (0, 0, 0), order), "MOTION", f"Frames: {frames + 1}",
             f"Frame Time: {1 / RATE:.7f}"]
    for frame in range(frames + 1):
        hips, angles = motion(frame / frames)
        values = [*hips, *(angle for name in order for angle in angles.get(name, (0, 0, 0)))]
        lines.append(" ".join(f"{round(value, 3) + 0:g}" for value in values))
    (Path(__file__).parent / "moves" / f"{motion.__name__}.bvh").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write(stride, 36)
    write(run, 22)
    write(jacks, 36)
