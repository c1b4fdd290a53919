"""Sinew's exporter, and the add-on that puts it in Blender's menu. Start reading at export.py."""

# Blender 4.2 and later read blender_manifest.toml instead.
bl_info = {
    "name": "Sinew",
    "description": "Export a skinned character to an engine",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Export > Sinew",
    "category": "Import-Export",
}


def register() -> None:
    from . import addon
    addon.register()


def unregister() -> None:
    from . import addon
    addon.unregister()
