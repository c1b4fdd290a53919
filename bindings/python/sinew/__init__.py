"""Load, inspect, edit and save skinned characters, and measure that they still move the same.

Start with `load`, or with an empty `Character`. Everything is right-handed and Y up, in metres
and seconds. Matrices act on column vectors, quaternions are (x, y, z, w), and UVs start at the
bottom left.
"""
import typing as _typing

from ._errors import Error as Error, ReportWarning as ReportWarning  # noqa: F401
from ._sinew import *  # noqa: F401, F403
from ._sinew import version as _version

__version__: str = _version()

if not _typing.TYPE_CHECKING:
    # Without it, `help` leaves out what other modules define.
    __all__ = [name for name in dir() if not name.startswith("_")]
