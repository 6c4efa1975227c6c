"""Fitting bases as they come, their bad days, and saying what is wrong."""

import math

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import Vector3Stamped
from rclpy.qos import qos_profile_sensor_data
from rig import LONG, JointState, Odometry, Twist, TwistStamped, path, set_off


def test_two_robots_side_by_side_each_with_its_own_type_rate_and_qos(rig):
    left, right = f"{rig.namespace}/left", f"{rig.namespace}/right"
    slow = rig.base(namespace=left, kind=TwistStamped, rate=10, qos=qos_profile_sensor_data)
    fast = rig.base(namespace=right, kind=Twist, rate=200)
    slow.epoch = 100.0  # a clock of its own
    for namespace, x in (left, 2), (right, 0.5):
        rig.controller(namespace=namespace)
        publisher = rig.node.create_publisher(type(LONG), f"{namespace}/trajectory", 1)
        rig.send(path((0, 0), (x, 0), frame=""), publisher)
    rig.until(lambda: all(rig.report(each).get("status") == "done" for each in (left, right)))

    assert slow.distance_to(2, 0) < 0.01
    assert fast.distance_to(0.5, 0) < 0.01
    assert all(-0.2 < age < 0.5 for age in slow.ages)  # diff_drive_controller's timeout
    assert "another clock" in rig.report(left)["reason"]
    assert "use_sim_time" in rig.report(left)["reason"]


def test_it_names_what_keeps_it_from_driving(rig):
    controller = rig.controller(cmd_vel_type="twist", patience=1)
    rig.node.create_publisher(Odometry, "wheel/odometry", 1)
    rig.until_reason(f"{rig.namespace}/wheel/odometry")
    assert f"no odometry on {rig.namespace}/odom; " in rig.report()["reason"]
    assert f"nobody listens to the commands on {rig.namespace}/cmd_vel" in rig.report()["reason"]
    assert rig.report()["level"] == DiagnosticStatus.WARN

    base = rig.base(kind=TwistStamped, speed=1)
    rig.send(LONG)
    rig.until_reason("path refused: wrong command type")
    assert "cmd_vel_type" in rig.report()["reason"]
    assert rig.report()["level"] == DiagnosticStatus.ERROR
    assert "wrong command type" in controller.log
    assert base.commands == []


def test_bad_samples_are_dropped_without_a_jolt_and_a_lasting_jump_is_a_fault(rig):
    base = rig.base()
    rig.controller()
    errors, learned = (
        rig.listen(Vector3Stamped, "tracking_error"),
        rig.listen(JointState, "learned"),
    )
    set_off(rig, base)
    rig.until(lambda: base.truth.x > 3)
    dropped, count = int(rig.report()["dropped_samples"]), len(base.commands)

    def spoil(change):
        def once(state):
            base.edit = None
            return state._replace(**change(state))

        base.edit, start = once, base.truth.t
        rig.until(lambda: base.truth.t > start + 0.3)

    spoil(lambda s: {"x": math.nan})
    spoil(lambda s: {"yaw": math.nan})  # sent as a zero quaternion
    spoil(lambda s: {"y": 40.0})
    spoil(lambda s: {"omega": 126.0})
    spoil(lambda s: {"t": s.t - 0.1})
    rig.until(lambda: int(rig.report()["dropped_samples"]) >= dropped + 5)
    speeds, turns = zip(*base.commands[count:], strict=True)
    assert max(speeds) - min(speeds) < 0.05
    assert max(map(abs, turns)) < 0.01
    assert float(rig.report()["loop_rate_hz"]) > 0
    assert float(rig.report()["position_error_m"]) < 0.01
    assert abs(errors[-1].vector.x) < 0.01
    assert set(learned[-1].name) < set(rig.report())

    base.edit = lambda state: state._replace(y=state.y + 2)
    rig.until_status("fault")
    rig.until(lambda: base.stopped)
    assert "jumped" in rig.report()["reason"]
    assert rig.report()["level"] == DiagnosticStatus.ERROR

    set_off(rig, base, path((base.truth.x + 0.2, 2), (500, 2)))
    base.epoch -= 50
    rig.until_status("fault")
    rig.until(lambda: base.stopped)
    assert rig.report()["fault"] == "clock"


def test_a_held_robot_is_waited_for(rig):
    base = rig.base(speed=1)
    rig.controller()
    rig.send(path((0, 0), (3, 0)))
    rig.until(lambda: base.truth.x > 0.3)
    base.plant.held = True
    rig.until_reason("held")
    base.plant.held, base.speed = False, 5
    rig.until_status("done")
    assert base.distance_to(3, 0) == pytest.approx(0, abs=0.01)
