"""Saved models."""

import json
from dataclasses import replace

import pytest
from driving import ROBOT, Loop, both_controllers

from robot_neurocontrol import Tracker
from robot_neurocontrol.control.store import ModelStore


def saved(folder, **tracking):
    tracker = Loop(faults={"lag": 0.25}, **tracking).run(5).tracker
    store = ModelStore(folder, tracker)
    store.save(tracker.export_model())
    return tracker, store.path


@both_controllers
def test_a_saved_model_loads_whole(tmp_path, controller):
    old, path = saved(tmp_path, controller=controller)
    new = Tracker(ROBOT, controller)
    nominal = new.export_model()
    assert ModelStore(tmp_path, new).load() == ""
    assert new.export_model() == old.export_model() != nominal
    assert list(tmp_path.iterdir()) == [path]
    new.reset_model()
    assert new.export_model() == nominal


def test_each_robot_namespace_controller_and_output_has_its_own_file(tmp_path):
    stores = [ModelStore(tmp_path, Tracker(ROBOT), name) for name in ("", "a", "a/b", "a+b", "..")]
    stores += [ModelStore(tmp_path, Tracker(replace(ROBOT, name="../other")))]
    stores += [ModelStore(tmp_path, Tracker(ROBOT, "wfnn"))]
    stores += [ModelStore(tmp_path, Tracker(ROBOT, output="torque"))]
    assert len({store.path for store in stores}) == len(stores)
    assert {store.path.parent for store in stores} == {tmp_path}


def edited(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


def with_weight(value):
    def edit(text):
        content = json.loads(text)
        content["model"]["weights"][0] = value
        return json.dumps(content)

    return edit


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "line"),
        (lambda text: "", "line 1"),
        (lambda text: "[]", "not a saved model"),
        (edited(format=2), "format is 2"),
        (edited(wheel_radius=0.2), "wheel_radius is 0.2"),
        (edited(model={}), "must hold"),
        (with_weight(float("nan")), "not a finite number"),
        (with_weight("1"), "not a finite number"),
        (with_weight(40.0), "out of bounds"),
    ],
)
def test_a_damaged_or_mismatched_file_is_set_aside(tmp_path, damage, cause):
    path = saved(tmp_path)[1]
    damaged, tracker = damage(path.read_text()), Tracker(ROBOT)
    for _ in range(2):
        path.write_text(damaged)
        store = ModelStore(tmp_path, tracker)
        assert cause in store.load()
        assert tracker.export_model() == Tracker(ROBOT).export_model()
        store.save(tracker.export_model())
    assert [each.read_text() for each in tmp_path.glob("*unused*")] == [damaged] * 2


def test_a_failed_save_leaves_the_old_file(tmp_path):
    tracker, path = saved(tmp_path)
    before = path.read_text()
    with pytest.raises(ValueError, match="JSON"):
        ModelStore(tmp_path, tracker).save({"weights": [float("nan")]})
    assert [each.read_text() for each in tmp_path.iterdir()] == [before]
