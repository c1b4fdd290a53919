"""Zip the add-on. The same sources give the same bytes: no date, owner or compressor has a say."""
import sys
import zipfile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent / "sinew_blender"
UNIX = 3


def main(output: str) -> None:
    files = [*sorted(PACKAGE.glob("*.py")), PACKAGE / "blender_manifest.toml",
             PACKAGE.parents[2] / "LICENSE"]
    with zipfile.ZipFile(output, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(f"{PACKAGE.name}/{file.name}")
            entry.create_system = UNIX
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, file.read_bytes())


if __name__ == "__main__":
    main(sys.argv[1])
