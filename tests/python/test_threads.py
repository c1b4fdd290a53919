import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sinew


@pytest.fixture
def only_when_unlocked():
    """Another thread runs only while this one has released the interpreter's lock."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(before)


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell starts a background job with that signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def beside(action):
    """Runs `action` on another thread, as soon as this one next releases the lock."""
    gate = threading.Lock()
    gate.acquire()
    thread = threading.Thread(target=lambda: gate.acquire() and action())
    thread.start()
    gate.release()
    return thread


def test_ctrl_c_stops_a_long_edit_and_leaves_the_character(hero, only_when_unlocked):
    before = hero.meshes[0].weights
    with pytest.raises(KeyboardInterrupt):
        beside(lambda: signal.raise_signal(signal.SIGINT))
        hero.smooth_weights(iterations=10_000)
    assert (hero.meshes[0].weights == before).all()


def test_ctrl_c_while_saving_leaves_no_file(hero, only_when_unlocked):
    with pytest.raises(KeyboardInterrupt):
        beside(lambda: signal.raise_signal(signal.SIGINT))
        hero.save("a.glb", lod=[sinew.LodTarget(0.5), sinew.LodTarget(0.2)], compress=True)
    assert not Path("a.glb").exists()


def test_an_edit_that_another_thread_overtakes_raises(hero, only_when_unlocked):
    thread = beside(lambda: setattr(hero, "copyright", "mine"))
    with pytest.raises(sinew.Error, match="another thread"):
        hero.bind_weights()
    thread.join()
    assert hero.copyright == "mine"


def test_keys_that_are_set_while_an_array_is_converted_are_kept(arm):
    clip = arm.clips[0]

    class Times:
        def __array__(self, dtype=None, copy=None):
            clip.set_keys("shoulder", "scale", [0], [[2, 2, 2]])
            return np.zeros(1)

    clip.set_keys("elbow", "scale", Times(), [[3, 3, 3]])
    assert [clip.keys(node, "scale").values[0, 0] for node in ("shoulder", "elbow")] == [2, 3]


def test_threads_read_a_character_while_it_is_edited(hero):
    with ThreadPoolExecutor(3) as pool:
        saved = [pool.submit(hero.save_bytes, "a.glb") for _ in range(3)]
        for _ in range(20):
            hero.meshes[0].points = hero.meshes[0].points * 1.01
    assert all(one.result().verified for one in saved)
