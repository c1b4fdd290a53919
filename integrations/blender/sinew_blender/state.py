"""Exporting has to change the scene. Every change goes through here, and is taken back."""
from contextlib import ExitStack
from typing import Any

import bpy

from .actions import Channel, animated_blocks, assigned_actions, channels_of


class Changes(ExitStack):
    """On leaving its `with` block, however that happens, undoes its changes, last first."""

    def set(self, owner: Any, attribute: str, value: Any) -> None:
        before = getattr(owner, attribute)
        if before != value:
            setattr(owner, attribute, value)
            self.callback(setattr, owner, attribute, before)

    def remember(self, channel: Channel) -> None:
        self.callback(channel.write, channel.read())

    def set_action(self, block: Any, action: Any, slot: Any) -> None:
        if block.animation_data is None:
            block.animation_data_create()
            self.callback(block.animation_data_clear)
        animation: Any = block.animation_data
        if hasattr(animation, "action_slot"):
            # From 4.4. Assigning an action picks a slot, so the old one must go back after it.
            self.callback(_restore_slot, animation, animation.action_slot)
        self.set(animation, "action", action)
        if slot is not None:
            animation.action_slot = slot


def _restore_slot(animation: Any, slot: Any) -> None:
    if animation.action is not None:
        animation.action_slot = slot


def go_to_frame(scene: Any, frame: float) -> None:
    whole = int(frame // 1)
    scene.frame_set(whole, subframe=frame - whole)


def leave_edit_mode(context: Any, changes: Changes) -> None:
    """Edits reach a mesh or an armature only when its mode ends."""
    active = context.view_layer.objects.active
    if active is not None and active.mode in ("EDIT", "SCULPT"):
        mode = active.mode
        bpy.ops.object.mode_set(mode="OBJECT")
        changes.callback(bpy.ops.object.mode_set, mode=mode)


def remember_time(context: Any, changes: Changes) -> None:
    """Going back to the frame is not enough: that would lose a pose that is not keyed yet."""
    for block in animated_blocks():
        for action, slot in assigned_actions(block):
            for channel in channels_of(block, action, slot):
                changes.remember(channel)
    scene = context.scene
    changes.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
