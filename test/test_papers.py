import json
import math
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.integrate import solve_ivp
from test_networks import finite_differences

from robot_neurocontrol.control import Fault, Status
from robot_neurocontrol.papers import fel_plant, wfnn_law
from robot_neurocontrol.papers.command import reproduce
from robot_neurocontrol.papers.experiments import EXPERIMENTS, FEL_CASES
from robot_neurocontrol.papers.fel_law import FelLaw, ideal_weights, pd_twist
from robot_neurocontrol.papers.fel_plant import FelPlant, axle, centre
from robot_neurocontrol.papers.rows import Row, measure, run_default
from robot_neurocontrol.papers.tables import wfnn_tables
from robot_neurocontrol.papers.wfnn_plant import WfnnPlant
from robot_neurocontrol.settings import InputError
from robot_neurocontrol.signals import Pose, Reference, State, wrap


def test_runge_kutta_gill_is_of_fourth_order():
    def error(h):
        y = np.array([0.0])
        for _ in range(round(1 / h)):
            y = fel_plant.runge_kutta_gill(lambda y: 1 + y * y, y, h)
        return abs(y[0] - math.tan(1))

    assert error(0.01) / error(0.005) == pytest.approx(16, rel=0.15)


def test_fel_plant_solves_equations_3_and_11():
    def slope(t, state):
        _, _, yaw, v, omega = state
        cos, sin = math.cos(yaw), math.sin(yaw)
        accel, turn_accel = (0.4 / 0.05 - 0.5) / 10, (0.5 * 0.2 / 0.05 - 0.5) / 4.6
        return v * cos - 0.2 * omega * sin, v * sin + 0.2 * omega * cos, omega, accel, turn_accel

    plant = FelPlant(Pose(0.3, 0.5, 1))
    for _ in range(150):
        plant.step((0.1, 0.3))
    exact = solve_ivp(slope, (0, 3), [0.3, 0.5, 1, 0, 0], rtol=1e-11, atol=1e-11).y[:, -1]
    assert [*centre(*plant.truth[1:4]), *plant.truth[4:]] == pytest.approx(exact, abs=1e-7)


def test_fel_plant_limits_torque_and_speed_and_holds_its_command():
    plant = FelPlant(Pose())
    plant.step((100, 100))
    assert plant.truth.v == pytest.approx(0.02 * (10 / 0.05 - 0.5) / 10)
    for command in [None, (math.nan, 0)] * 10:
        plant.step(command)
    assert plant.truth.v == pytest.approx(5)


def test_pd_twist_uses_the_pseudo_inverse():
    def jacobian(yaw):
        cos, sin = math.cos(yaw), math.sin(yaw)
        return np.array([[cos, -0.2 * sin], [sin, 0.2 * cos], [0, 1]])

    goal, q = np.array([1, 2, 0.7]), np.array([0.8, 2.3, 0.2])
    rate = 2 * (goal - q) + 0.4 * (jacobian(0.7) @ [0.5, 0.1] - jacobian(0.2) @ [0.3, -0.4])
    twist = pd_twist(Reference(*axle(*goal), 0.5, 0.1), State(0, *axle(*q), 0.3, -0.4))
    assert twist == pytest.approx(np.linalg.pinv(jacobian(0.7)) @ rate)


def test_ideal_weights_are_the_papers():
    assert ideal_weights() == pytest.approx([0.025, 0.05, 12.5, 11.5])


@pytest.mark.parametrize("name", FEL_CASES)
def test_fel_ends_within_four_times_the_papers_error(name):
    row = measure(name, seeds=5)
    assert np.all(row.scores <= 4 * np.array(row.experiment.paper))
    assert max(row.details["feedback_torque"]["measured"]) < 1e-4
    assert row.details["weights"]["measured"][:2] == pytest.approx([0.025, 0.05], rel=0.02)


def test_fel_keeps_its_weights_tied():
    case = EXPERIMENTS["fel_case2"]
    law = case.law()
    law.follow(case.schedule)
    case.drive(law)
    assert np.array_equal(law.network.weights[:, 2:4], law.network.weights[:, 4:])


def test_fel_without_learning_drifts_off_the_line():
    case = EXPERIMENTS["fel_case1"]
    assert replace(case, freeze_time=0).run().error[-1] > 10 * case.run().error[-1]


@pytest.mark.parametrize("name", FEL_CASES)
def test_default_fel_ends_ten_times_closer_than_the_paper(name):
    case = EXPERIMENTS[name]
    run = run_default(case)
    assert run.t[-1] == pytest.approx(20)
    assert math.hypot(*case.score(run)[:2]) < math.hypot(*case.paper[:2]) / 10


def test_three_changes_find_the_mass_before_and_after_it_doubles():
    learning, frozen = measure("fel_converging", 2), measure("fel_converging_frozen", 1)
    assert learning.details["weights_before"]["worst"][2:] == pytest.approx([12.5, 11.5], rel=0.01)
    assert learning.details["weights"]["worst"][2:] == pytest.approx([25, 23], rel=0.01)
    assert np.all(learning.median < frozen.median / 4)


def test_wfnn_reference_is_the_papers():
    schedule, turn = EXPERIMENTS["wfnn_adaptive"].schedule, math.radians(59.3)
    across, along = 0.3 / turn * (1 - math.cos(5 * turn)), 0.3 / turn * math.sin(5 * turn)
    assert schedule.sample(10)[:3] == pytest.approx((1 + along, across, 5 * turn), abs=1e-5)
    assert schedule.sample(20)[:3] == pytest.approx((2 + 2 * along, 2 * across, 0), abs=1e-5)


def test_wfnn_jacobian_matches_its_plant():
    controls = np.array([0.3, 0.4])  # cm, rad

    def pose():
        plant = WfnnPlant()
        plant.step((0, 70))
        plant.step((controls[0], controls[1] * 100))
        return np.array(plant.truth[1:4]) * [100, 100, 1]

    slopes = [finite_differences(lambda i=i: pose()[i], controls) for i in range(3)]
    assert wfnn_law.jacobian(0.7, *controls) == pytest.approx(np.array(slopes), abs=1e-7)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("wfnn_adaptive", 78), ("wfnn_fixed", 78), ("wfm", 80), ("fnn", 152), ("wnn", 94)],
)
def test_table_1_is_met_with_the_papers_parameter_counts(name, parameters):
    row = measure(name, seeds=5)
    assert np.all(row.median <= row.experiment.paper)
    assert row.details["parameters"] == parameters


def test_a_faster_linear_rate_halves_table_1():
    row = measure("wfnn_faster", seeds=5)
    assert np.all(row.median <= np.array(row.experiment.paper) / 2)


class LatePlant(WfnnPlant):
    waiting = (0.0, 0.0)

    def step(self, command):
        super().step(self.waiting)
        self.waiting = command


def test_one_sample_of_delay_is_reported_as_divergence():
    experiment = replace(EXPERIMENTS["wfnn_adaptive"], plant=LatePlant)
    run = experiment.run()
    assert (run.status, *run.commands[-1]) == ("fault", 0, 0)
    assert "diverged" in run.reason

    scores = np.array([experiment.score(run), [1, 2, 3], [4, 5, 6]])
    summary = Row(experiment, "late", scores, run, {"parameters": 78}).summary()
    assert (summary["measured"], summary["worst"]) == ([4, 5, 6], [None] * 3)
    assert "1 of 3 diverged, MISSES" in wfnn_tables({"late": summary})


@pytest.mark.parametrize("name", ["fel_case2", "wfnn_adaptive"])
def test_figures_survive_what_ros_does_to_samples(name):
    """A later start, stamps in nanoseconds, yaw through a quaternion, and a repeated sample."""
    experiment = EXPERIMENTS[name]
    law, plant = experiment.law(), experiment.plant()
    law.follow(experiment.schedule)
    while law.status is Status.TRACKING:
        t, x, y, yaw, v, omega = last = plant.odometry
        yaw = wrap(2 * math.atan2(math.sin(yaw / 2), math.cos(yaw / 2)))
        state = State(round(t + 1.8e9, 9), x, y, yaw, v, omega)
        command = law.step(state)
        assert law.step(state) == command
        plant.step(command)
    assert law.status is Status.DONE
    assert last[1:3] == pytest.approx(experiment.run().truth[-1, :2], abs=1e-6)


@pytest.mark.parametrize(
    ("change", "fault"),
    [({"t": 0.05}, Fault.CLOCK), ({"t": -1.0}, Fault.CLOCK), ({"yaw": math.inf}, Fault.ODOMETRY)],
)
def test_a_law_stops_on_a_sample_that_its_paper_does_not_allow(change, fault):
    law, state = FelLaw(0), State(0.0, 0.1, 0.2, 0.3, 0.0, 0.0)
    assert law.step(state) == (0, 0)
    law.follow(EXPERIMENTS["fel_case1"].schedule)
    assert any(law.step(state))
    assert law.step(state._replace(t=0.02)._replace(**change)) == (0, 0)
    assert (law.status, law.fault) == (Status.FAULT, fault)


@pytest.mark.parametrize(
    ("paper", "keys"),
    [("fel", ["case1", "case2"]), ("wfnn", ["wfnn_adaptive", "wfnn_fixed", "wfm", "fnn", "wnn"])],
)
def test_reproduce_prints_json_and_tables_and_draws(paper, keys, tmp_path):
    def run(*options):
        arguments = [paper, "--seeds", "1", *options]
        return CliRunner().invoke(reproduce, arguments, catch_exceptions=False).stdout

    output, text = run("--json"), run("--plot", str(tmp_path / "figures.png"))
    rows = json.loads(output[output.index("{") :])  # old clicks mix in the progress bar
    for key in keys:
        experiment = EXPERIMENTS.get(key) or EXPERIMENTS[f"fel_{key}"]
        assert rows[key]["paper"] == list(experiment.paper)
        assert rows[key]["measured"] == list(experiment.score(experiment.run()))
        assert f"{rows[key]['measured'][0]:.4g}" in text
    assert (tmp_path / "figures.png").read_bytes().startswith(b"\x89PNG")


def test_reproduce_refuses_a_bad_picture_name_before_it_runs():
    result = CliRunner().invoke(reproduce, ["fel", "--plot", "figures.doc"])
    assert isinstance(result.exception, InputError)
    assert not result.output
