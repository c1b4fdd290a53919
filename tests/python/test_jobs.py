import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sinew

pytestmark = pytest.mark.filterwarnings("ignore::sinew.ReportWarning")


def test_paths_and_bytes_give_the_same_character(hero):
    data = Path("hero.fbx").read_bytes()
    for given in Path("hero.fbx"), data, memoryview(data), [sinew.MemoryFile("a.fbx", data)]:
        assert sinew.diff(hero, sinew.load(given), quick=True).max_mm == 0


def test_a_resolver_supplies_linked_files_and_may_raise(arm):
    main, buffer = arm.save_bytes("arm.gltf").outputs
    assert sinew.diff(arm, sinew.load(main, resolver={buffer.name: buffer.bytes}.get)).is_same
    with pytest.raises(KeyError):
        sinew.load(main, resolver={}.__getitem__)


def test_an_error_has_its_place_and_remedy_and_can_cross_processes():
    Path("é.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n")
    with pytest.raises(sinew.Error) as raised:
        sinew.load("é.obj")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.code, error.file, error.line, error.byte) == ("damaged", Path("é.obj"), 4, None)
    assert str(error) == f"é.obj: line 4: {error.cause}. {error.remedy}"


def test_the_verdict_counts_what_saving_and_loading_lose(hero):
    assert str(hero.save("a.glb")).startswith("verified")
    cut = hero.save("b.glb", max_influences=1, strict=True)
    assert not cut and cut.diff.max_mm > 1 and "influences" in cut.reasons[0]
    assert not Path("b.glb").exists() and hero.save("a.glb").verified

    hero.pose().save("a.obj")
    with open("a.obj", "a") as file:
        file.write("surf 0 1 0 1 1 2 3 4\n")
    with pytest.warns(sinew.ReportWarning, match="a.obj: skipped free-form"):
        lossy = sinew.load("a.obj")
    assert "free-form" in str(lossy.save("c.glb"))
    lossy.transfer_weights(hero)
    hero.transfer_weights(lossy)
    assert "free-form" in str(hero.save("d.glb"))


def test_weights_go_back_into_a_maya_scene_with_totals_of_one(hero):
    hero.save("hero.ma", clips="walk")
    with open("hero.ma", "a") as scene:
        scene.write("// The rigger's own line.\n")
    hero = sinew.load("hero.ma")
    weights = hero.meshes[0].weights
    weights[weights < 0.1] = 0
    hero.meshes[0].weights = weights
    with pytest.raises(sinew.Error):
        hero.save("hero.ma")
    assert hero.save("hero.ma", in_place=True).verified
    assert Path("hero.ma").read_text().endswith("own line.\n")
    assert_allclose(sinew.load("hero.ma").meshes[0].weights,
                    weights / weights.sum(axis=1, keepdims=True), atol=1e-5)


def test_a_scene_is_verified_with_the_references_that_it_was_loaded_with(arm):
    arm.save("rigs/arm.ma")
    Path("shots").mkdir()
    Path("shots/a.ma").write_text('//Maya ASCII 2020 scene\nrequires maya "2020";\n'
                                  'file -r -ns "rig" -rfn "rigRN" "arm.ma";\n')
    shot = sinew.load("shots/a.ma", search_paths="rigs")
    assert len(shot.meshes) == 1 and shot.save("shots/b.ma").verified


def test_diff_measures_a_known_distance(arm):
    other = arm.copy()
    other.meshes[0].points = arm.meshes[0].points + (0, 0, 0.005)
    found = sinew.diff(arm, other)
    assert found.max_mm == pytest.approx(5) and not found.is_same
    assert sinew.diff(arm, other, tolerance=0.006).is_same


def test_check_finds_a_planted_fault_and_fix_repairs_it(hero):
    mesh = hero.meshes[0]
    mesh.weights = mesh.weights * 2
    assert "weight-sum" in [finding.rule for finding in hero.check()]
    assert "weight-sum" not in [finding.rule for finding in hero.check(ignore="weight-sum")]
    assert "weight-sum" in [change.rule for change in hero.fix()]
    assert_allclose(mesh.weights.sum(axis=1), 1)


def test_retargeting_adds_a_clip_that_follows_its_source(hero):
    [clip] = hero.retarget(sinew.load("moves/run.bvh"))
    assert clip.limb_degrees < 10 and hero.clips[-1].name == clip.name
    with pytest.raises(sinew.Error):
        hero.save("moves/run.bvh")


def test_each_weight_tool_does_its_work(hero):
    mesh = hero.meshes[0]
    original = hero.copy()
    assert hero.limit_weights(2).points > 0 and (mesh.weights > 0).sum(axis=1).max() == 2
    hero.prune_weights(0.3)
    assert mesh.weights[mesh.weights > 0].min() >= 0.3
    mesh.weights = mesh.weights * (mesh.points[:, :1] > -1e-6) * 3
    assert hero.mirror_weights(from_side="left").points > 0
    hero.normalize_weights()
    assert_allclose(mesh.weights.sum(axis=1), 1)
    hero.bind_weights(max_influences=3)
    assert (mesh.weights > 0).sum(axis=1).max() == 3
    assert hero.transfer_weights(original).matched > 0
    assert sinew.diff(hero, original, quick=True).max_mm < 5
    mesh.method = "dual_quaternion"
    hero.linearize_weights()
    hero.remap_joints({"head": "skull"})
    assert mesh.method == "linear" and "skull" in [joint.name for joint in mesh.joints]


def test_editing_a_mesh_drops_its_levels_of_detail_with_a_warning(hero):
    assert hero.save("a.glb", clips="wave", lod=sinew.LodTarget(0.5)).levels[0].met
    hero = sinew.load("a.glb")
    mesh = hero.instances[0].mesh
    assert len(hero.meshes) == 2
    with pytest.warns(sinew.ReportWarning, match="levels of detail"):
        mesh.points = np.negative(mesh.points)
    assert hero.meshes == (mesh,)


def test_a_notebook_gets_a_picture(hero):
    png = hero.render("walk", seconds=0.2, width=48, height=32)._repr_png_()
    assert png[1:4] == b"PNG" and struct.unpack(">II", png[16:24]) == (48, 32)
    hero.write_picture("a.png", hero.clips[0], seconds=0.2, width=48, height=32)
    assert Path("a.png").read_bytes() == png
    assert "data:image/gif;base64,R0lG" in hero.render(gif=True, width=16, height=16)._repr_html_()
    assert hero._repr_png_()[1:4] == b"PNG" and sinew.Character()._repr_png_() is None
