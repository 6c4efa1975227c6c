"""Each topic in the RViz config is served, with a QoS that matches."""

import math

import pytest
import yaml
from rig import DurabilityPolicy, Path, PoseStamped, QoSProfile, pose
from visualization_msgs.msg import MarkerArray

from robot_neurocontrol.files import share_dir

CONFIG = yaml.safe_load((share_dir() / "config/tracking.rviz").read_text())["Visualization Manager"]
TYPES = {"rviz_default_plugins/Path": Path, "rviz_default_plugins/MarkerArray": MarkerArray}


def qos_of(topic):
    assert topic["Reliability Policy"] == "Reliable"
    durability = DurabilityPolicy[topic["Durability Policy"].upper().replace(" ", "_")]
    return QoSProfile(depth=topic["Depth"], durability=durability)


def test_a_click_drives_the_robot_and_every_display_shows_it(rig):
    rig.base(start=(1, 0, math.pi / 2))
    fixed = CONFIG["Global Options"]["Fixed Frame"]
    rig.controller()
    shown = {
        each["Name"]: rig.listen(
            TYPES[each["Class"]], each["Topic"]["Value"], qos_of(each["Topic"])
        )
        for each in CONFIG["Displays"]
        if "Topic" in each
    }
    (tool,) = (each["Topic"] for each in CONFIG["Tools"] if each["Class"].endswith("/SetGoal"))
    clicks = rig.node.create_publisher(PoseStamped, tool["Value"], qos_of(tool))

    rig.send(pose(1, 2, math.pi / 2, fixed), clicks)
    rig.until_status("done")
    rig.until(lambda: all(shown.values()))
    rig.until(lambda: shown["Driven trail"][-1].poses[-1].pose.position.y > 1.85)

    for name in "Reference", "Driven trail":
        drawn = shown[name][-1]
        first, last = drawn.poses[0].pose.position, drawn.poses[-1].pose.position
        assert drawn.header.frame_id == fixed
        assert (first.x, first.y, last.x, last.y) == pytest.approx((1, 0, 1, 2), abs=0.15)
    targets = [array.markers[0].pose.position.y for array in shown["Target and error"]]
    assert min(targets) < 1 < max(targets)
    target, gap, label = shown["Target and error"][-1].markers
    assert gap.points[1] == target.pose.position
    assert float(label.text.removesuffix("mm")) < 10
