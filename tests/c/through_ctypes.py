"""through_ctypes.py LIBRARY SAMPLES: calls the C interface as another language would, with no
header, and holds what it skins to Blender's points for the sample."""
import math
import sys
from ctypes import (CDLL, POINTER, Structure, byref, c_char_p, c_float, c_int64, c_size_t, c_uint32,
                    c_void_p, sizeof)
from pathlib import Path

sinew = CDLL(sys.argv[1])
samples = Path(sys.argv[2])


class Error(Structure):
    _fields_ = [*((name, c_char_p) for name in "message cause remedy file item".split()),
                ("line", c_int64), ("byte", c_int64)]


class Options(Structure):
    """Shorter than the header's, as an older program's is."""
    _fields_ = [("struct_size", c_size_t), ("search_paths", c_void_p), ("count", c_size_t)]


class MemoryFile(Structure):
    _fields_ = [("name", c_char_p), ("bytes", c_char_p), ("size", c_size_t)]


class Stream(Structure):
    _fields_ = [("first", POINTER(c_float)), ("count", c_size_t), ("stride", c_size_t)]


sinew.sinew_last_error.restype = POINTER(Error)


def call(name, *arguments):
    assert getattr(sinew, name)(*arguments) == 0, sinew.sinew_last_error().contents.message


def result(name, *arguments, kind=c_void_p):
    value = kind()
    call(name, *arguments, byref(value))
    return value


def highest_point_is_where_blender_has_it():
    data = (samples / "hero.fbx").read_bytes()
    asset = result("sinew_load_bytes", byref(MemoryFile(b"hero.fbx", data, len(data))), c_size_t(1),
                   byref(Options(sizeof(Options))))
    number = result("sinew_find_clip", asset, b"wave", kind=c_uint32)
    animator = result("sinew_animator_create", asset, None)
    call("sinew_animator_play", animator, 0, result("sinew_bind", asset, asset, number), None)
    call("sinew_animator_advance", animator, c_float(1))
    skinner = result("sinew_skinner_create", asset, 0, 0)
    call("sinew_skinner_pose", skinner, animator, None)
    room = (c_float * 30000)()
    call("sinew_skinner_skin", skinner, byref(Stream(room, len(room) // 3)), None, None)
    top = max(zip(room[0::3], room[1::3], room[2::3]), key=lambda point: point[1])
    assert math.dist(top, (-0.112, 1.489, -0.064)) < 0.001, top


def an_error_has_its_place_and_remedy():
    text = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"
    asset = c_void_p()
    status = sinew.sinew_load_bytes(byref(MemoryFile("é.obj".encode(), text, len(text))),
                                    c_size_t(1), None, byref(asset))
    error = sinew.sinew_last_error().contents
    assert (status, asset.value, error.file.decode(), error.line) == (6, None, "é.obj", 4)
    assert error.remedy and error.message.endswith(error.remedy)


highest_point_is_where_blender_has_it()
an_error_has_its_place_and_remedy()
