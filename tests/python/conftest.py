import shutil
from pathlib import Path

import numpy as np
import pytest

import sinew

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with the samples."""
    shutil.copytree(ROOT / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def hero():
    return sinew.load("hero.fbx")


@pytest.fixture
def arm():
    """Two quads along X. In "bend", the elbow at (1, 0, 0) rotates 90 degrees about Z in 1 s."""
    arm = sinew.Character()
    shoulder = arm.add_node("shoulder")
    elbow = arm.add_node("elbow", shoulder, translation=(1, 0, 0))
    points = [[x, y, 0] for y in (0, 0.2) for x in range(3)]
    mesh = arm.add_mesh("arm", points, np.array([[0, 1, 4, 3], [1, 2, 5, 4]]))
    mesh.set_skin([shoulder, "elbow"], [[1, 0], [0.5, 0.5], [0, 1]] * 2)
    half = 0.5 ** 0.5
    arm.add_clip("bend").set_keys(elbow, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, half, half]])
    return arm
