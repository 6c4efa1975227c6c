"""The command line, as a user meets it."""

import json
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.image import imread
from pytest import approx

from robot_neurocontrol.cli import main
from robot_neurocontrol.files import find_preset
from robot_neurocontrol.trajectory import SHAPES

ROUTE = "x,y\n5,5\n5,6\n5,7\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "route.csv").write_text(ROUTE)


def neurocontrol(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def simulate(*arguments):
    result = neurocontrol("simulate", "--json", "--trajectory", "route.csv", *arguments)
    return result.exit_code, json.JSONDecoder().raw_decode(
        result.output[result.output.index("{") :]
    )[0]


def test_help_loads_no_heavy_library():
    code = "import sys, robot_neurocontrol.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "matplotlib", "rclpy"} & set(loaded.stdout.split())


def test_help_names_every_shape():
    text = neurocontrol("simulate", "--help").output
    assert [shape for shape in SHAPES if shape not in text] == []


def test_the_summary_agrees_with_the_samples():
    code, summary = simulate("--csv", "new/samples.csv")
    rows = np.genfromtxt("new/samples.csv", delimiter=",", names=True)
    error = np.hypot(rows["x"] - rows["reference_x"], rows["y"] - rows["reference_y"])
    assert (code, summary["status"]) == (0, "done")
    assert (rows["x"][0], rows["y"][0], rows["yaw"][0]) == approx((5, 5, np.pi / 2))
    figures = [summary[key] for key in ("duration", "rms_error", "max_error", "final_error")]
    expected = rows["t"][-1], np.sqrt(np.mean(error**2)), error.max(), error[-1]
    assert figures == approx(expected, abs=1e-9)


def test_the_offset_is_from_the_first_pose():
    simulate("--offset", "-0.2", "0.3", "45", "--csv", "samples.csv")
    rows = np.genfromtxt("samples.csv", delimiter=",", names=True)
    assert (rows["x"][0], rows["y"][0], rows["yaw"][0]) == approx((4.7, 4.8, 0.75 * np.pi))
    assert rows["error"].max() < 0.05  # the time spent joining an untimed path is no error


def test_options_replace_the_robots_file(tmp_path):
    text = find_preset("robots", "default").read_text()
    (tmp_path / "mine.yaml").write_text(text + "    output: torque\n    odom_rate: 25\n")
    for arguments, column in (((), "command_left"), (("--output", "velocity"), "command_v")):
        simulate("--robot", "mine.yaml", "--csv", "samples.csv", *arguments)
        rows = np.genfromtxt("samples.csv", delimiter=",", names=True)
        assert column in rows.dtype.names
        assert rows["t"][1] == approx(0.04)


def test_the_plot_comes_with_the_frozen_run(tmp_path):
    name = r"a $\b$.csv"  # not mathematics
    (tmp_path / name).write_text(ROUTE)
    _, summary = simulate("--trajectory", name, "--faults", "geometry", "--plot", "run.png")
    _, frozen = simulate("--faults", "geometry", "--frozen")
    assert summary["frozen_rms_error"] == frozen["rms_error"] != summary["rms_error"]
    assert imread("run.png").std() > 0.05


def test_a_fault_gives_its_reason_and_a_failing_exit_code():
    code, summary = simulate("--offset", "0", "3", "0", "--plot", "run.svg")
    assert (code, summary["status"]) == (1, "fault")
    assert "max_start_distance" in summary["reason"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--robot jackel", "jackal"),
        ("--trajectory missing.csv", "missing.csv"),
        ("--faults route.csv", "route.csv"),
        ("--controller pid", "wfnn"),
        ("--offset nan 0 0", "--offset"),
        ("--plot run.txt", ".png"),
        ("--plot a.png --csv ./a.png", "both"),
        ("--csv route.csv/samples.csv", "Not a directory"),
        ("--csv route.csv", "would overwrite"),
        ("--trajectory route.csv --csv ./route.csv", "is an input"),
        ("--trajectory route.csv --csv link.csv", "is an input"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(arguments, cause, tmp_path):
    (tmp_path / "link.csv").symlink_to("route.csv")
    result = neurocontrol("simulate", *arguments.split())
    [line] = result.output.splitlines()
    assert result.exit_code == 2
    assert cause in line
    assert (tmp_path / "route.csv").read_text() == ROUTE


def test_faults_combine_and_one_that_comes_too_late_is_pointed_out():
    _, summary = simulate("--faults", "geometry", "--faults", "payload")
    assert summary["learned"]["radius_scale"] < 0.99
    assert summary["notes"][0].startswith("the run ended before the payload change at 12 s")


def test_samples_replace_earlier_samples():
    assert [simulate("--csv", "samples.csv")[0] for _ in range(2)] == [0, 0]


def test_the_demo_says_what_to_install_without_ros(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    result = neurocontrol("demo")
    assert result.exit_code == 2
    assert "pip install" in result.output
