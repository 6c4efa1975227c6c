"""The benchmark is fair: a feasible ground, sound physics, strong peers and honest tables."""

from importlib.util import find_spec
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import least_squares

from benchmark.ground import CONDITIONS, PLANTS, RIGS, SIZES, Case, Metrics, cases, run_case
from benchmark.references import REFERENCES
from benchmark.results import LABELS, Results
from benchmark.tables import markdown, targets
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Faults, Plant
from robot_neurocontrol.simulation.body import GRAVITY, RigidBody

needs_mujoco = pytest.mark.skipif(not find_spec("mujoco"), reason="needs mujoco")
needs_peers = pytest.mark.skipif(
    not (find_spec("casadi") and find_spec("wpimath")), reason="needs casadi and robotpy-wpimath"
)


@pytest.mark.parametrize(("suite", "size", "name"), [*product(RIGS, SIZES, REFERENCES)])
def test_saturation_does_not_decide_a_run(suite, size, name):
    case = Case(suite, size=size, reference=name)
    robot, trajectory = case.robot, case.trajectory
    v, omega, accel, turn_accel = trajectory.samples(np.arange(0, 28, 0.01))[:, 3:7].T
    load, scale = CONDITIONS["payload"], 1 + CONDITIONS["payload"]["payload"]
    lever = robot.wheel_separation * np.hypot(load["payload_x"], load["payload_y"])
    inertia = scale * robot.inertia + load["payload"] * robot.mass * lever**2
    force = scale * robot.mass * (abs(accel) + 0.01 * GRAVITY + 0.1 * abs(v))
    assert trajectory.within(robot) is trajectory
    assert np.abs(robot.rim_speeds(v, omega)).max() < 0.72 * robot.max_wheel_speed
    assert np.max(robot.torques(force, inertia * turn_accel)) < 0.7 * robot.max_torque


@needs_mujoco
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("condition", ["payload", "floor", "geometry"])
def test_mujoco_moves_like_the_rigid_body(size, condition):
    from benchmark.mujoco_body import MujocoBody

    case = Case(size=size, condition=condition)
    command, paths = (0.4 * case.robot.max_speed, 0.3), []
    for body in (RigidBody, MujocoBody):
        plant = Plant(case.robot, case.faults, rate=20, start=Pose(1, 2, -2), body=body)
        paths.append(np.array([plant.step(command) or plant.truth for _ in range(320)]))
    rigid, contacts = paths
    assert contacts[0, 1:4] == approx((1, 2, -2), abs=0.01)
    assert contacts[20:, 4] == approx(rigid[20:, 4], abs=0.04 * command[0])
    assert contacts[-1, 4:] == approx(rigid[-1, 4:], rel=0.01)


@needs_mujoco
def test_mujoco_carries_the_payload_and_feels_the_floor():
    from benchmark.mujoco_body import ROTOR_INERTIA, MujocoBody

    robot = Case().robot
    changes = {"payload": 1.5, "payload_time": 2, "floor_rolling": 0.02, "floor_time": 4}
    faults = Faults(rolling_friction=0, viscous_friction=0, **changes)
    plant = Plant(robot, faults, "torque", rate=1, body=MujocoBody)
    accels = np.diff([plant.step((1, 1)) or plant.truth.v for _ in range(6)])[::2]
    spinning = (2 * ROTOR_INERTIA + 0.02) * 30
    expected = 20 / (30 + spinning), 20 / (75 + spinning), (20 - 1.5 * GRAVITY) / (75 + spinning)
    assert accels == approx(expected, rel=0.02)


@needs_peers
def test_the_real_time_iteration_converges_to_the_optimum():
    import casadi

    from benchmark.peers import STAGES, advance, real_time_iteration, stage_edges

    first, twist = np.array([0.03, -0.05, 0.2, 0.1, -0.1]), np.array([0.8, 0.6])
    fixed = np.array([5, 12, 2, 0.1, 0.15, 9, 9])
    x, u, dt = casadi.SX.sym("x", 5), casadi.SX.sym("u", 2), casadi.SX.sym("dt")
    model = casadi.Function("model", [x, u, dt], [advance(x, u, twist, casadi.DM(fixed[3:5]), dt)])

    def residuals(inputs):
        error, rows = first, []
        for each, step in zip(
            inputs.reshape(-1, 2), np.diff(stage_edges(0.02)) * 0.02, strict=True
        ):
            error = model(error, each, step).full().ravel()
            rows += [*(np.sqrt(step) * fixed[:3] * error[:3]), *(np.sqrt(step) * each)]
        return rows

    inputs = np.zeros((2, STAGES))
    for _ in range(10):
        inputs = real_time_iteration(0.02)(first, np.tile(twist, (STAGES, 1)).T, inputs, fixed)
    optimum = least_squares(residuals, np.zeros(2 * STAGES)).x
    assert inputs.full().T.ravel() == approx(optimum, abs=1e-3)


@needs_peers
def test_the_search_finds_the_bottom_of_a_slanting_valley():
    from benchmark.tune import pattern_search

    def cost(point):
        return 1 + (point[0] - point[1] - 3) ** 2 + (point[0] + point[1] - 19) ** 2

    assert pattern_search(lambda a, b: cost(a) < cost(b), (0, 0)) == (11, 8)


@needs_peers
def test_every_reported_peer_is_tuned_inside_its_grid():
    from benchmark.tune import CENTRES, REACH, key, load_tuned

    for job in product(["report"], PLANTS, SIZES, CENTRES):
        assert max(map(abs, load_tuned()[key(*job)]["point"])) < REACH


@needs_peers
@pytest.mark.parametrize("peer", ["ltv", "nmpc", "ltv_torque", "nmpc_torque"])
def test_the_stored_tuning_belongs_to_this_ground(peer):
    from benchmark.tune import key, load_tuned, run_peer

    stored = load_tuned()[key("report", "rigid", "small", peer)]
    runs = [run_peer(case, peer, stored["point"]) for case in cases("report", ["rigid"], ["small"])]
    error = np.exp(np.mean(np.log([metrics.rms_error for metrics in runs])))
    assert error == approx(stored["rms_error"], rel=0.01), "run python -m benchmark.tune"


@needs_peers
def test_recovery_compares_the_error_after_a_change_with_that_before():
    from benchmark.peers import make_peer

    case, gains = Case(plant="rigid", condition="payload"), {"along": 3, "lateral": 9, "heading": 3}
    run, metrics = run_case(case, make_peer("ltv", case.robot, 50, gains | {"preview": 0}))
    squares = run.error[run.t > 18][:400] ** 2, run.error[run.t <= 13][-400:] ** 2
    assert metrics.recovery == approx(np.sqrt(squares[0].mean() / squares[1].mean()), rel=0.01)


def test_a_lead_is_over_each_robots_best_peer_and_a_miss_is_shown():
    def error(name, case):
        if name == {"small": "ltv", "medium": "nmpc", "large": "frozen"}[case.size]:
            return 3.0
        return {"fel": 1.0, "wfnn": 2.0}.get(name, 12.0)

    results = Results(
        {
            (name, case): Metrics(error(name, case), 1, 1, 1, 1, 1.2, False)
            for name, case in product(LABELS, cases("develop", PLANTS))
        }
    )
    leads = {
        t.entrant: (t.value, t.met) for t in targets(results) if t.claim == "Lead in RMS error"
    }
    assert leads == {
        "fel": (approx(3), True),
        "wfnn": (approx(1.5), False),
        "fel_torque": (1, False),
    }
    assert markdown(results).count("**missed**") == 2
