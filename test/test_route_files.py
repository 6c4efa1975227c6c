"""Route files as people save them, and the messages for those that are ambiguous or bad."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from route_checks import ROBOT, assert_follows

from robot_neurocontrol import InputError, Robot, Trajectory
from robot_neurocontrol.files import find_preset
from robot_neurocontrol.trajectory import MAX_POINTS, FileOptions, read_points

T, X, Y, YAW = [0, 1.5, 3], [0.5, 2.25, -1], [0, -1.5, 4], [0, 0.5, -2]
ROWS = "0,0.5,0,0\n1.5,2.25,-1.5,0.5\n3,-1,4,-2\n"
CLEAN = "t,x,y,yaw\n" + ROWS


def table(header, *columns, separator=","):
    rows = (separator.join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows])


QUATERNION = [0] * 3, [0] * 3, np.sin(np.divide(YAW, 2)), np.cos(np.divide(YAW, 2))
TUM = table("", np.add(T, 1.7e9), X, Y, [0.2] * 3, *QUATERNION, separator=" ")
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 't,x,y,yaw\n0,"0,5",0,0\n"1,5","2,25","-1,5","0,5"\n3,-1,4,-2',
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "comments": "# by x, y\n" + CLEAN.replace("0.5\n", "0.5 # bend\n# 9,9,9,9\n"),
    "a title": "Route 7, 2nd floor\nsaved 2024-01-02\n\n" + CLEAN,
    "a header in a comment": "# t_s, x_m, y_m, yaw_rad\n" + ROWS,
    "a row of units": table("t,x,y,yaw\nms,m,m,deg", np.multiply(T, 1e3), X, Y, np.degrees(YAW)),
    "a rule under the header": "t|x|y|yaw\n--|--|--|--\n" + ROWS.replace(",", "|"),
    "another order and case": table("Heading,Y,speed,X,Time", YAW, Y, [9] * 3, X, T),
    "units": table("t,x [mm],y_cm,yaw (°)", T, [500, 2250, -1e3], [0, -150, 400], np.degrees(YAW)),
    "notes": table("note,t,x,y,yaw", ['"a, ""b""\nc"', "café", '5" gap'], T, X, Y, YAW),
    "epoch seconds": table("stamp,x,y,yaw", np.add(T, 1.7e9), X, Y, YAW),
    "epoch nanoseconds": table("%time,x,y,yaw", [int(1e9 * (t + 1.7e9)) for t in T], X, Y, YAW),
    "a ROS stamp": table("stamp.sec,stamp.nanosec,x,y,yaw", [7, 8, 10], [0, 5e8, 0], X, Y, YAW),
    "dates": table("time,x,y,yaw", [f"2024-01-02T10:00:{t:06.3f}Z" for t in T], X, Y, YAW),
    "a row written twice": CLEAN + "3,-1,4,-2\n",
    "TUM": TUM,
    "TUM with its header": "# timestamp tx ty tz qx qy qz qw" + TUM,
    "TUM under a header that is too wide": "time stamp tx ty tz qx qy qz qw" + TUM,
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="route.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, form):
    np.testing.assert_allclose(read_points(saved(SAVED[form])), [T, X, Y, YAW], atol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "- [0.5, 0, 0]\n- [2.25, -1.5, 0.5]\n- [-1, 4, -2]",
        "name: hall\nwaypoints:\n- {x: .5, y: 0, yaw: 0}\n- {Y: -1.5, X: 225e-2, yaw: 0.5}\n"
        "- x: -1\n\xa0\xa0y: 4\n  yaw: -2",
        "\n".join(
            f"- pose: {{position: {{x: {x}, y: {y}}}, orientation: {{z: {z}, w: {w}}}}}"
            for x, y, z, w in zip(X, Y, *QUATERNION[2:], strict=True)
        ),
    ],
    ids=["lists", "mappings", "poses"],
)
def test_yaml_waypoints(saved, text):
    t, *values = read_points(saved(text, "route.yaml"))
    assert t is None
    np.testing.assert_allclose(values, [X, Y, YAW], atol=1e-9)


def test_json_indented_with_tabs(saved):
    text = json.dumps([{"x": x, "y": y} for x, y in zip(X, Y, strict=True)], indent="\t")
    np.testing.assert_allclose(read_points(saved(text, "route.json"))[1:3], [X, Y])


def test_the_examples_in_the_manual(saved, capsys):
    page = (Path(__file__).parents[1] / "docs" / "routes.md").read_text("utf-8")
    code, _, csv, yaml = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert "starts or ends in motion" in capsys.readouterr().out
    expected = [[0, 2.5, 2.5], [0, 0, 1.25], [0, np.pi / 2, np.pi / 2]]
    np.testing.assert_allclose(read_points(saved(csv))[1:], expected, atol=1e-3)
    expected[2][2] = np.pi
    np.testing.assert_allclose(read_points(saved(yaml, "route.yaml"))[1:], expected)


def test_a_waypoint_without_yaw_faces_the_way_that_it_is_driven(saved):
    points = read_points(saved("- [0, 0]\n- [0, 1]\n- [-1, 1, 0.5]", "route.yml"))
    np.testing.assert_allclose(points.yaw, [np.pi / 2, np.pi, 0.5])


@pytest.mark.parametrize("header", ["", "x,y", "t,x,y,yaw"])
def test_points_without_times_are_timed_as_a_path(saved, header):
    columns = ([""] * 3, X, Y, [""] * 3) if "t" in header else (X, Y)
    trajectory = Trajectory.load(saved(table(header, *columns)), ROBOT)
    assert not trajectory.timed
    assert_follows(ROBOT, trajectory, np.add(X, np.multiply(Y, 1j)))


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        (ROWS, "4 columns and no header.*`columns`", {"columns": "t,x,y,yaw"}),
        (table("", X, [7] * 3, Y, T, YAW), "5 columns and no header", {"columns": "x,_,y,t,yaw"}),
        ("a,b,c,d\n" + ROWS, "no columns x and y among 'a'.*`columns`", {"columns": "t x y yaw"}),
        (
            table("t,x,y,yaw,theta", T, X, Y, YAW, X),
            "both 'yaw' and 'theta'.*`columns`",
            {"columns": "t,x,y,yaw"},
        ),
        (
            table("t,x,y,yaw", T, X, Y, np.degrees(YAW)),
            "looks like degrees.*`yaw_unit`",
            {"yaw_unit": "deg"},
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(saved, text, message, options):
    with pytest.raises(InputError, match=message):
        read_points(saved(text))
    np.testing.assert_allclose(read_points(saved(text), FileOptions(**options)), [T, X, Y, YAW])


def test_an_unwrapped_yaw_is_not_taken_for_degrees(saved):
    yaw = np.linspace(0, 20, 200)
    points = read_points(saved(table("x,y,yaw", np.sin(yaw), -np.cos(yaw), yaw)))
    np.testing.assert_allclose(points.yaw, yaw)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "holds no points"),
        ("a.csv", "x,y\n", "holds no points"),
        ("a.csv", "# note\nx,y\n\n0,0\n1,nan", "line 5: y is 'nan', which is not a number"),
        ("a.csv", "x,y\n#REF!,0\n1,1", "line 2: x is '#REF!'"),
        ("a.csv", "x,y\n0,0\n1", "line 3: y is missing"),
        ("a.csv", "x,y\n0,0\n1,1e99", "line 3: y is '1e99', which is beyond"),
        ("a.csv", 'x,y,note\n0,0,"a\nb"\n1,?', "line 4: y is '\\?'"),
        ("a.csv", "x,y\n0,0\n1,5,2,5", "line 3 has 4 values, but there are 2 columns"),
        ("a.csv", "x;y\n0,5;0\n1.234;0", "line 3 has a decimal point and line 2 a decimal comma"),
        ("a.csv", "t,x,y\n0,0,0\n2,1,0\n1,2,0", "line 4: the time is not after line 3's"),
        ("a.csv", "x (furlong),y\n0,0\n1,1", "unit of 'x.*is unknown"),
        ("a.csv", "n,x,y\na,1,1\nb,2,2\nTotal,3,3", "line 4 looks like a total"),
        ("a.txt", "point id x y\n1 0 0\n2 1 1", "3 columns and no header"),
        ("a.yaml", "- [0, 0]\n- [1, oops]", "line 2: y is 'oops'"),
        ("a.yaml", "- {x: 0, y: 0}\n- {x: 1, y: 0, x: 2}", "line 2: a key is given twice"),
        ("a.yaml", "way:\n\t- [0, 0]", "line 2: .*indent with spaces"),
        ("a.yaml", "a: [[0, 0]]\nb: [[1, 1]]", "one list of waypoints, not 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_line_and_cause(saved, name, text, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_points(saved(text, name))


def test_too_many_rows_are_refused(saved):
    with pytest.raises(InputError, match="limit of 1,000,000 points"):
        read_points(saved("1,2\n" * 3 * MAX_POINTS))


def test_a_file_that_cannot_be_read_says_why(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*No such file"):
        read_points(tmp_path / "absent.csv")
    (tmp_path / "wide.csv").write_text(CLEAN, encoding="utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_points(tmp_path / "wide.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colums": "x,y"}, "did you mean columns"),
        ({"columns": "x,why"}, "`columns` names 'why'; valid: t, x, y"),
        ({"columns": "t,x,y,z,yaw"}, "names 5 columns, but there are 4"),
        ({"yaw_unit": "gon"}, "one of auto, rad, deg"),
    ],
)
def test_a_bad_option_is_refused(saved, options, message):
    with pytest.raises(InputError, match=message):
        Trajectory.load(saved(CLEAN), ROBOT, **options)


def test_a_robot_file_pasted_from_a_web_page_reads_as_the_clean_one(saved):
    text = find_preset("robots", "default").read_text().replace(" ", "\xa0").replace("\n", "\r\n")
    assert Robot.load(saved("\ufeff" + text, "default.yaml")) == ROBOT
