"""Every modifier but the armature is applied once, to the unposed mesh. Says where that shows."""
from typing import Any

from .neutral import NeutralFile
from .state import Changes

# These move no point, so it does not matter which side of the armature they are on.
KEEP_POINTS = {"TRIANGULATE", "EDGE_SPLIT", "WEIGHTED_NORMAL", "NORMAL_EDIT", "UV_PROJECT",
               "UV_WARP", "MASK", "DATA_TRANSFER", "COLLISION", "PARTICLE_SYSTEM"}
EDIT_WEIGHTS = {"VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_MIX", "VERTEX_WEIGHT_PROXIMITY"}
# These follow the time or another object.
CAN_MOVE = {"CLOTH", "SOFT_BODY", "WAVE", "OCEAN", "BUILD", "EXPLODE", "FLUID", "DYNAMIC_PAINT",
            "MESH_CACHE", "MESH_SEQUENCE_CACHE", "HOOK", "LATTICE", "CURVE", "MESH_DEFORM",
            "SURFACE_DEFORM", "SHRINKWRAP", "WARP", "NODES"}


def _is_animated(modifier: Any, paths: set[str]) -> bool:
    prefix = modifier.path_from_id()
    return any(path.startswith(prefix) for path in paths)


def unpose(thing: Any, animated_paths: set[str], changes: Changes, file: NeutralFile) -> None:
    """Turns off an object's armatures."""
    is_posed = thing.parent_type == "ARMATURE" and getattr(thing.parent, "type", "") == "ARMATURE"
    if is_posed:
        # Rest Position would not do, since bendy bones still bend there.
        inverse = thing.matrix_parent_inverse.copy()
        changes.callback(setattr, thing, "matrix_parent_inverse", inverse)
        changes.set(thing, "parent_type", "OBJECT")
        thing.matrix_parent_inverse = inverse  # A change of parent clears it.
    for modifier in [modifier for modifier in thing.modifiers if modifier.show_viewport]:
        subject = f'the modifier "{modifier.name}" of "{thing.name}"'
        if modifier.type == "ARMATURE":
            is_posed = is_posed or modifier.object is not None
            changes.set(modifier, "show_viewport", False)
        elif is_posed and modifier.type in EDIT_WEIGHTS:
            changes.set(modifier, "show_viewport", False)  # The armature never saw its work.
        elif is_posed and modifier.type not in KEEP_POINTS:
            file.warn("blender-late-modifier", f"{subject} comes after the armature but is "
                      "applied before it, so poses may differ: move it up to see the result")
        elif modifier.type in CAN_MOVE or _is_animated(modifier, animated_paths):
            file.warn("blender-frozen-modifier",
                      f"{subject} is applied as it stands, and will not move in a clip")
