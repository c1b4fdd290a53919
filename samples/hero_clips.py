"""The figure's two clips, as formulas keyed at every frame."""

from math import cos, radians, sin, tau
from typing import Callable, NamedTuple

import bpy
from mathutils import Euler, Quaternion, Vector

from hero_body import RIGHT

RATE = 24


class Turn(NamedTuple):
    """Degrees about the figure's axes in the bind pose, after a twist about the bone itself."""

    x: float = 0  # Swings a hanging limb back, or nods the head.
    y: float = 0  # Lowers the left arm.
    z: float = 0  # Turns the figure to its left.
    twist: float = 0


Pose = dict[str, Turn]


def on_right(left: Pose) -> Pose:
    return {RIGHT.name(name): Turn(x, -y, -z, -twist) for name, (x, y, z, twist) in left.items()}


def bump(phase: float, peak: float, sharpness: int) -> float:
    """Rises from 0 to 1 once a cycle."""
    return (0.5 + 0.5 * cos(tau * (phase - peak))) ** sharpness


def ease(value: float) -> float:
    value = min(max(value, 0), 1)
    return value * value * (3 - 2 * value)


def stride(phase: float) -> Pose:
    """The left limbs. The heel strikes at phase 0 and the toe leaves at about 0.6."""
    swing = cos(tau * phase)
    thigh = -3 - 25 * swing - 16 * bump(phase, 0.76, 3)
    knee = 4 + 10 * bump(phase, 0.12, 8) + 62 * bump(phase, 0.71, 4)
    sole = 32 * bump(phase, 0.68, 8) - 14 * bump(phase, 0.97, 12)
    return {
        "thigh.L": Turn(x=thigh), "shin.L": Turn(x=knee), "foot.L": Turn(x=sole - thigh - knee),
        "shoulder.L": Turn(y=4, z=4 * swing),
        "upper_arm.L": Turn(x=28 * swing, y=31),
        "forearm.L": Turn(z=-12 - 26 * bump(phase, 0.56, 1)),
        "hand.L": Turn(z=8 * cos(tau * (phase - 0.15))),
    }


def walk(phase: float) -> Pose:
    swing, sway = cos(tau * phase), sin(tau * phase)
    return {
        "hips": Turn(z=-5 * swing), "spine": Turn(x=3, y=1.5 * sway, z=5 * swing),
        "chest": Turn(y=sway, z=5 * swing), "neck": Turn(x=-2, z=-2 * swing),
        "head": Turn(x=-2 + 1.5 * sin(2 * tau * phase), y=-1.5 * sway, z=-2 * swing),
        **stride(phase), **on_right(stride(phase + 0.5)),
    }


def greeting_arm(raised: float, flap: float) -> Pose:
    return {
        "shoulder.L": Turn(y=4 - 18 * raised),
        "upper_arm.L": Turn(x=-12 * raised, y=31 - raised * (66 + 4 * flap)),
        "forearm.L": Turn(y=-raised * (48 + 18 * flap), z=-12, twist=-40 * raised),
        "hand.L": Turn(y=-raised * 10 * flap, twist=-35 * raised),
    }


def wave(phase: float) -> Pose:
    raised = ease(phase / 0.22) * ease((1 - phase) / 0.22)
    return {
        "spine": Turn(y=-2 * raised), "chest": Turn(y=-3 * raised),
        "neck": Turn(y=-2 * raised), "head": Turn(x=-3 * raised, y=-5 * raised),
        **greeting_arm(raised, sin(4 * tau * phase)), **on_right(greeting_arm(0, 0)),
    }


class Clip(NamedTuple):
    name: str
    pose_at: Callable[[float], Pose]
    last_frame: int  # The first is 0, and has the same pose.
    blinks: dict[int, float]  # How far the eyes are closed, by frame.


CLIPS = [Clip("walk", walk, 24, {}), Clip("wave", wave, 48, {29: 0.5, 30: 1, 31: 1, 32: 0.5})]


def posed_points(body: bpy.types.Object) -> list[Vector]:
    posed = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [posed.matrix_world @ point.co for point in posed.data.vertices]


def set_pose(rig: bpy.types.Object, pose: Pose) -> None:
    for bone in rig.pose.bones:
        x, y, z, twist = map(radians, pose.get(bone.name, Turn()))
        bind = bone.bone.matrix_local.to_quaternion()
        turn = Euler((x, y, z), "YXZ").to_quaternion()
        bone.rotation_quaternion = bind.inverted() @ turn @ bind @ Quaternion((0, 1, 0), twist)
        bone.location = (0, 0, 0)


def key_clip(rig: bpy.types.Object, body: bpy.types.Object, clip: Clip) -> bpy.types.Action:
    action = rig.animation_data.action = bpy.data.actions.new(clip.name)
    hips = rig.pose.bones["hips"]
    for frame in range(clip.last_frame + 1):
        bpy.context.scene.frame_set(frame)
        set_pose(rig, clip.pose_at(frame % clip.last_frame / clip.last_frame))
        # Keeping the lower foot on the ground is what makes the hips bob. A bone's Y is its length.
        hips.location.y = -min(point.z for point in posed_points(body))
        hips.keyframe_insert("location")
        for bone in rig.pose.bones:
            bone.keyframe_insert("rotation_quaternion")
        rig["blink"] = float(clip.blinks.get(frame, 0))
        rig.keyframe_insert('["blink"]')
    rig.animation_data.action = None
    return action


def add_clips(rig: bpy.types.Object, body: bpy.types.Object) -> None:
    bpy.context.scene.render.fps = RATE
    # The rig drives the shape key, so that one action holds a whole clip.
    rig["blink"] = 0.0
    driver = body.data.shape_keys.key_blocks["blink"].driver_add("value").driver
    driver.type = "SUM"
    source = driver.variables.new().targets[0]
    source.id, source.data_path = rig, '["blink"]'

    rig.animation_data_create()
    actions = [key_clip(rig, body, clip) for clip in CLIPS]
    # The exporter names a take after its strip. The gap before the strips keeps the bind pose.
    track = rig.animation_data.nla_tracks.new()
    for number, action in enumerate(actions, 1):
        track.strips.new(action.name, 100 * number, action).extrapolation = "NOTHING"
    bpy.context.scene.frame_set(0)
    set_pose(rig, {})
