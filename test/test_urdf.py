"""The model's parts add up to the robot that it was sized from."""

from xml.etree import ElementTree

import pytest
from pytest import approx

from robot_neurocontrol import Robot
from robot_neurocontrol.base import Base
from robot_neurocontrol.files import preset_names
from robot_neurocontrol.simulation.urdf import render_urdf

ODD = [Robot(0.3, 0.2, 5, 1e-5, 1, 1, 1, 1, 1), Robot(0.01, 2, 900, 5000, 1, 1, 1, 1, 1)]


def numbers(element, attribute):
    return [float(word) for word in element.get(attribute).split()]


@pytest.mark.parametrize("robot", [*map(Robot.load, preset_names("robots")), *ODD])
def test_mass_inertia_and_wheels_are_the_robots(robot):
    model = ElementTree.fromstring(render_urdf(robot))
    mass = inertia = 0
    for joint in model.iter("joint"):
        link = model.find(f"link[@name='{joint.find('child').get('link')}']")
        x, y, _ = numbers(joint.find("origin"), "xyz")
        [part] = numbers(link.find("inertial/mass"), "value")
        moments = [float(link.find("inertial/inertia").get(f"i{axis * 2}")) for axis in "xyz"]
        assert 0 < 2 * max(moments) <= sum(moments)
        assert link.find("collision/geometry")[0].attrib == link.find("visual/geometry")[0].attrib
        mass, inertia = mass + part, inertia + moments[2] + part * (x * x + y * y)
    assert (mass, inertia) == approx((robot.mass, robot.inertia))
    left = numbers(model.find("joint[@name='left_wheel_joint']/origin"), "xyz")
    assert left == approx([0, robot.wheel_separation / 2, robot.wheel_radius])


def test_names_stay_text():
    base = Base(base_frame='a<"&${1+1}', left_joint="$(env HOME)", right_joint="007")
    model = ElementTree.fromstring(render_urdf(Robot.load(), base))
    assert model.find("link").get("name") == base.base_frame
    moving = [joint.get("name") for joint in model.findall("joint[@type='continuous']")]
    assert moving == [base.left_joint, base.right_joint]
