import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import sinew


def test_posed_points_are_where_blender_has_them(hero, folder):
    lines = (folder / "hero.expected.txt").read_text().splitlines()
    assert len(lines) > 100
    for clip, seconds, point, *position in map(str.split, lines):
        posed = hero.pose(clip, float(seconds)).surface().points
        assert_allclose(posed[int(point)], list(map(float, position)), atol=1e-4)


def test_skinning_by_hand_with_the_arrays_gives_the_surface(hero):
    mesh, pose = hero.meshes[0], hero.pose("walk", frame=7)
    matrices = pose.world_matrices()[[joint.index for joint in mesh.joints]] @ mesh.inverse_binds
    assert_allclose(matrices, pose.skinning_matrices(mesh), atol=1e-12)
    points = np.c_[mesh.points, np.ones(len(mesh.points))]
    posed = np.einsum("pj,jrc,pc->pr", mesh.weights, matrices, points)
    assert_allclose(posed[:, :3] / posed[:, 3:], pose.surface(mesh).points, atol=1e-9)


def test_a_view_is_no_copy_and_outlives_its_character_and_any_edit():
    hero = sinew.load("hero.fbx")
    mesh = hero.meshes[0]
    points, expected = mesh.points, mesh.points.copy()
    assert np.shares_memory(points, mesh.points)
    mesh.points = points * 2
    assert_array_equal(mesh.points, expected * 2)
    hero.apply_edits(drop_meshes=True)
    del hero, mesh
    gc.collect()
    sinew.load("robot.gltf")
    assert_array_equal(points, expected)


def test_a_view_cannot_be_written_to(arm):
    for array in arm.meshes[0].points, arm.meshes[0].corners, arm.nodes[1].translation:
        with pytest.raises(ValueError):
            array[0] = 9
        with pytest.raises(ValueError):
            array.flags.writeable = True


def test_a_copy_is_independent(arm):
    other = arm.copy()
    other.nodes[0].translation = (0, 3, 0)
    assert arm.pose().surface().points[0, 1] == 0 and other.pose().surface().points[0, 1] == 3


def test_writing_to_a_pose_changes_its_surface(arm):
    arm.meshes[0].add_morph("long", [[0, 0, 0], [0, 0, 0], [1, 0, 0]] * 2)
    pose = arm.pose("bend", 1)
    assert_allclose(pose.surface().points[2], (1, 1, 0), atol=1e-12)
    pose.translations[1, 2] = 5
    pose.scales[0] = 2
    pose.morph_weights("arm")[0] = 1
    assert_allclose(pose.surface().points[2], (2, 4, 10), atol=1e-12)
    pose.rotations[0] = 0
    with pytest.raises(sinew.Error, match="shoulder.*unit length"):
        pose.surface()


def test_dense_and_sparse_weights_are_the_same(hero):
    mesh = hero.meshes[0]
    dense, (joints, weights) = mesh.weights, mesh.influences
    assert_array_equal(np.take_along_axis(dense, joints, 1)[weights > 0], weights[weights > 0])
    mesh.influences = joints[::-1], weights[::-1]
    assert_array_equal(mesh.weights, dense[::-1])


@pytest.mark.parametrize("form", [np.asfortranarray, np.float32, np.int8, np.ndarray.tolist,
                                  lambda array: array.astype(">f8")])
def test_any_form_of_an_array_will_do(arm, form):
    points = np.arange(18.0).reshape(6, 3)
    arm.meshes[0].points = form(points)
    assert_array_equal(arm.meshes[0].points, points)


@pytest.mark.filterwarnings("ignore::sinew.ReportWarning")
def test_all_that_is_built_comes_back_from_a_file(arm):
    mesh, clip = arm.meshes[0], arm.clips[0]
    mesh.uv_sets = {"map": mesh.points[mesh.corners, :2]}
    mesh.normals = [[0, 0, 1]] * 8
    material = arm.add_material("red")
    material.base_color = (1, 0, 0, 1)
    mesh.face_materials = [material.index, material.index]
    mesh.add_morph("lift", [[0, 0, 1]] * 6)
    clip.set_morph_keys(mesh, "lift", [0, 2], [0, 1])
    clip.events = [("half", 1)]
    assert arm.save("arm.fbx").verified

    back = sinew.load("arm.fbx")
    mesh, clip = back.find_mesh("arm"), back.find_clip("bend")
    assert mesh.faces == [[0, 1, 4, 3], [1, 2, 5, 4]] and mesh.triangles.shape == (4, 3)
    assert_allclose(mesh.uv_sets["map"][2], (1, 0.2))
    assert_allclose(back.materials[mesh.face_materials[1]].base_color, (1, 0, 0, 1))
    assert clip.events == (("half", 1),) and clip.morph_keys(mesh, "lift").values[-1] == 1
    assert clip.keys("elbow", "rotation").values.shape[1] == 4
    assert back.find_node("elbow").parent == back.find_node("shoulder")
    assert_allclose(back.pose(clip, 1).surface().points[2], (1, 1, 0.5), atol=1e-6)


def setting(owner, name, value):
    return lambda arm: setattr(getattr(arm, owner)[0], name, value)


@pytest.mark.parametrize("message, edit", [
    (r"shape of points is \(5, 3\)", setting("meshes", "points", np.zeros((5, 3)))),
    ("real numbers", setting("meshes", "points", "abc")),
    ("real numbers", setting("meshes", "points", np.zeros((6, 3), complex))),
    ("real numbers", setting("meshes", "points", [[1, 2, 3], [4]])),
    ("not finite", setting("meshes", "points", np.full((6, 3), np.inf))),
    (r"shape \(6, 2\)", setting("meshes", "weights", np.ones((2, 6)))),
    ("not finite", setting("meshes", "weights", np.full((6, 2), np.nan))),
    ("negative", setting("meshes", "weights", -np.ones((6, 2)))),
    ("no joint", setting("meshes", "influences", (np.full((6, 1), 2), np.ones((6, 1))))),
    ("twice", setting("meshes", "influences", (np.zeros((6, 2)), np.ones((6, 2))))),
    ("unit length", setting("meshes", "normals", np.zeros((8, 3)))),
    ("each corner", setting("meshes", "uv_sets", {"a": np.zeros((6, 2))})),
    ("not there", setting("meshes", "face_materials", [0, 0])),
    ("share", setting("meshes", "method", "blended")),
    ("before its parent", setting("nodes", "parent", "elbow")),
    ("unit length", setting("nodes", "rotation", (0, 0, 0, 0))),
    ("rate", setting("clips", "rate", 0)),
    ("limit", setting("clips", "duration", 1e20)),
    ("not there", lambda arm: arm.add_mesh("a", np.zeros((3, 3)), [[0, 1, 3]])),
    ("no index", lambda arm: arm.add_mesh("a", np.zeros((3, 3)), [[0, 1, 1.5]])),
    ("three corners", lambda arm: arm.add_mesh("a", np.zeros((3, 3)), [[0, 1]])),
    ("no node 9", lambda arm: arm.add_node("a", 9)),
    ("another character's", lambda arm: arm.add_node("a", arm.copy().nodes[0])),
    ("order", lambda arm: arm.clips[0].set_keys(0, "scale", [1, 0], np.ones((2, 3)))),
    ("before", lambda arm: arm.clips[0].set_keys(0, "scale", [-1], np.ones((1, 3)))),
    ("no such morph", lambda arm: arm.clips[0].set_morph_keys(0, 0, [0], [0])),
    ("nothing", lambda arm: arm.apply_edits(rate=10, loops="nothing")),
])
def test_an_invalid_edit_raises_and_changes_nothing(arm, message, edit):
    before = arm.save_bytes("arm.glb").outputs[0].bytes
    with pytest.raises(sinew.Error, match=message) as raised:
        edit(arm)
    assert raised.value.code == "usage" and raised.value.remedy
    assert arm.save_bytes("arm.glb").outputs[0].bytes == before


def test_an_item_lasts_through_edits_until_one_removes_it(arm):
    mesh, spare, pose = arm.meshes[0], arm.add_node("spare"), arm.pose()
    arm.smooth_weights()
    arm.apply_edits(prune_joints=True)
    arm.add_node("another")
    assert 0 < mesh.weights[0, 1] < 0.5
    with pytest.raises(sinew.Error, match="removed"):
        spare.name
    assert len(pose.world_matrices()) == 4
    with pytest.raises(sinew.Error, match="since this pose"):
        pose.surface(arm.add_mesh("new", np.eye(3), [[0, 1, 2]]))
