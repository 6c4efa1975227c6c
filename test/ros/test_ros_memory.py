"""What was learned outlives the process, and a simulation keeps away from it."""

import json
import sys

import pytest
from rig import Faults, path, set_off
from std_srvs.srv import SetBool

MISCALIBRATED = Faults(left_radius_scale=0.9, right_radius_scale=0.9)
HASTY = """
from robot_neurocontrol.ros import controller_node, memory
memory.SAVE_PERIOD = 0.5
controller_node.main()
"""


def radius_scale(rig):
    return float(rig.report()["radius_scale"])


def test_the_model_is_saved_at_exit_loaded_frozen_and_reset(rig):
    base = rig.base(faults=MISCALIBRATED)
    controller = rig.controller()
    set_off(rig, base)
    rig.until(lambda: radius_scale(rig) == pytest.approx(0.9, abs=0.02))
    controller.terminate()
    rig.until(lambda: controller.ended)
    (saved,) = rig.home.glob("robot_neurocontrol/*.json")
    assert json.loads(saved.read_text())["namespace"] == rig.namespace[1:]

    rig.controller()
    rig.until(lambda: radius_scale(rig) == pytest.approx(0.9, abs=0.02))
    assert rig.call("freeze_learning", SetBool, data=True).success
    assert rig.call("reset_learning").success
    rig.send(path((base.truth.x, 0), (base.truth.x + 3, 0)))
    rig.until_status("done")
    assert (radius_scale(rig), rig.report()["learning"]) == (1.0, "false")

    nominal = saved.read_text()
    rig.call("freeze_learning", SetBool, data=False)
    rig.send(path((base.truth.x, 0), (base.truth.x + 3, 0)))
    rig.until(lambda: saved.read_text() != nominal)  # with no exit
    assert radius_scale(rig) < 0.95


def test_the_model_is_saved_on_the_way(rig):
    base = rig.base(faults=MISCALIBRATED, speed=1)
    rig.run(sys.executable, "-c", HASTY, "--ros-args", "-r", f"__ns:={rig.namespace}")
    set_off(rig, base)
    rig.until(lambda: list(rig.home.glob("robot_neurocontrol/*.json")))
    assert rig.report()["status"] == "tracking"


def test_a_damaged_file_is_left_alone_by_a_simulation_and_set_aside_by_the_robot(rig):
    saved = rig.home / "robot_neurocontrol" / f"default+{rig.namespace[1:]}+fel+velocity.json"
    saved.parent.mkdir(parents=True)
    saved.write_text("{ cut short")
    plant = rig.start("plant_node", lockstep=True)
    controller = rig.controller()
    rig.send(path((0, 0), (1, 0)))
    rig.until(lambda: (saved.parent / "simulated" / saved.name).exists())
    assert saved.read_text() == "{ cut short"

    plant.terminate()
    rig.until(lambda: not rig.node.count_publishers("simulation"))
    base = rig.base(start=(1, 0, 0))
    rig.wait(0.5)
    rig.send(path((1, 0), (2, 0)))
    rig.until(lambda: base.commands and "cannot be used" in controller.log)
    (aside,) = saved.parent.glob("*.unused-*")
    assert aside.read_text() == "{ cut short"
