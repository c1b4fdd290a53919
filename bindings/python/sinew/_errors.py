from __future__ import annotations

from pathlib import Path


class Error(Exception):
    """A job or an edit failed, and has changed nothing. Its text has all the parts below."""

    code: str
    """`usage`, `cannot_read`, `cannot_write`, `unknown_format`, `unsupported`, `damaged`,
    `too_large` or `mismatch`."""
    cause: str
    remedy: str
    file: Path | None
    line: int | None
    """From 1."""
    byte: int | None
    """From 0."""
    item: str
    """Such as `accessors[3]`. It may be empty."""


class ReportWarning(UserWarning):
    """The result may look or move differently from its source."""


Error.__module__ = ReportWarning.__module__ = "sinew"
