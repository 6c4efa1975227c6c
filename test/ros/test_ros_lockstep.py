"""Runs over ROS topics are the runs made without ROS."""

import re

import numpy as np
import pytest
from rig import DOMAIN

from robot_neurocontrol.papers.experiments import EXPERIMENTS
from robot_neurocontrol.ros.demo import run_demo
from robot_neurocontrol.simulation.scenario import Scenario


@pytest.mark.parametrize(
    ("robot", "controller", "output", "trajectory", "faults"),
    [
        ("default", "fel", "velocity", "figure_eight", "payload: 1.5\npayload_time: 5"),
        ("jackal", "wfnn", "torque", "route.csv", "odometry_delay: 0.03\nposition_noise: 0.001"),
    ],
    ids=["shape", "file"],
)
def test_lockstep_matches_the_offline_run(
    robot, controller, output, trajectory, faults, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros_home"))
    monkeypatch.setenv("ROS_DOMAIN_ID", str(DOMAIN))
    (tmp_path / "route.csv").write_text("x,y\n5,1\n7,1\n8,3\n")
    (tmp_path / "faults.yaml").write_text(faults)
    scenario = Scenario.load(
        robot, trajectory, ["faults.yaml"], controller=controller, output=output
    )

    offline = scenario.run()
    online = run_demo(scenario, robot, trajectory)

    assert online.status == offline.status == "done"
    assert online.truth.shape == offline.truth.shape
    assert np.abs(online.truth - offline.truth)[:, :2].max() < 1e-6
    assert online.error == pytest.approx(offline.error, abs=1e-6)
    assert online.summary()["learned"] == pytest.approx(offline.summary()["learned"], rel=1e-3)
    assert [(round(t, 6), name) for t, name in online.changes] == [
        (round(t, 6), name) for t, name in offline.changes
    ]
    assert not list(tmp_path.glob("ros_home/**/*.json"))


def assert_offline_figures(name, log):
    figures = re.search(r"theta: (.*) \(paper", log)[1].split(", ")
    experiment = EXPERIMENTS[name]
    assert list(map(float, figures)) == pytest.approx(experiment.score(experiment.run()), rel=1e-4)


@pytest.mark.parametrize("name", ["fel_case2", "wfnn_adaptive"])
def test_a_published_law_gives_the_offline_figures(rig, name):
    plant = rig.start("plant_node", experiment=name)
    rig.start("controller_node", experiment=name, odom_timeout=5)
    rig.until(lambda: plant.ended)
    assert_offline_figures(name, plant.log)


def test_a_published_law_is_refused_outside_a_simulation(rig):
    base = rig.base()
    controller = rig.start("controller_node", experiment="wfnn_adaptive")
    rig.until(lambda: controller.ended)
    assert controller.returncode == 2
    assert "lag or delay" in controller.log
    assert base.commands == []
