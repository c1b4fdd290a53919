import re
import subprocess
import sys
from pathlib import Path

import pytest

import sinew
from conftest import ROOT

PAGE = (ROOT / "docs/guide/python.md").read_text("utf-8")
EXAMPLES = re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.mark.filterwarnings("ignore::sinew.ReportWarning")
@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_each_example_runs(number, hero, capsys):
    hero.save("hero.ma", clips="walk")
    hero.clips[0].name = "run"
    hero.apply_edits(drop_meshes=True)
    hero.save("run.fbx", clips="run")
    exec(EXAMPLES[number], {"sinew": sinew})
    assert "not verified" not in capsys.readouterr().out


def test_the_examples_pass_a_type_checker_and_a_wrong_call_does_not():
    assert len(EXAMPLES) >= 4
    Path("examples.py").write_text("".join(EXAMPLES) + "hero.render(show='nothing')\n")
    printed = subprocess.run([sys.executable, "-m", "mypy", "--strict", "examples.py"],
                             capture_output=True, text=True).stdout
    assert 'Argument "show"' in printed and "Found 1 error" in printed, printed


def test_the_package_is_the_installed_one_and_each_method_is_documented():
    assert ROOT not in Path(sinew.__file__).parents
    for kind in sinew.Character, sinew.Node, sinew.Mesh, sinew.Material, sinew.Clip, sinew.Pose:
        for name in filter(lambda name: not name.startswith("_"), vars(kind)):
            assert getattr(kind, name).__doc__.strip().endswith("."), name
