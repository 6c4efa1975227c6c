"""The URDF in MuJoCo: a body that pitches, rests on casters and grips by friction alone."""

import math
from dataclasses import replace
from functools import lru_cache

import mujoco
import numpy as np

from robot_neurocontrol.robot import Robot
from robot_neurocontrol.signals import Pose
from robot_neurocontrol.simulation import Faults
from robot_neurocontrol.simulation.body import GRAVITY
from robot_neurocontrol.simulation.urdf import render_urdf

TYRE_FRICTION = 0.9
CASTER_SOFTNESS = 0.05  # s, against the tyres' 0.02: sprung, so that the tyres carry the weight
ROTOR_INERTIA = 0.05  # of each geared motor, over mass * wheel_radius^2
SETTLING_TIME = 0.5  # s


class MujocoBody:
    """A `Body` for `Plant`. Side-slip comes from the contacts, not from `Faults.side_slip`."""

    def __init__(self, robot: Robot, faults: Faults, start: Pose, dt: float) -> None:
        self._design = robot, faults, dt
        self.model = build_model(*self._design, payload=False, floor=False)
        self._use(mujoco.MjData(self.model))
        mujoco.mj_step(self.model, self.data, round(SETTLING_TIME / dt))
        self._qpos[:2] = start.x, start.y
        turn = np.array([math.cos(start.yaw / 2), 0, 0, math.sin(start.yaw / 2)])
        mujoco.mju_mulQuat(self._qpos[3:7], turn, self._qpos[3:7].copy())
        self._qpos[7:] = 0
        self.halt()

    def _use(self, data: mujoco.MjData) -> None:
        self.data, self._qpos, self._qvel, self._ctrl = data, data.qpos, data.qvel, data.ctrl

    @property
    def wheel_angles(self) -> tuple[float, float]:
        return self._qpos.item(7), self._qpos.item(8)

    def motion(self) -> tuple[float, float, float, float, float]:
        x, y, _, qw, qx, qy, qz, _, _ = self._qpos.tolist()
        vx, vy, _, _, _, omega, _, _ = self._qvel.tolist()
        yaw = math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz))
        return x, y, yaw, vx * math.cos(yaw) + vy * math.sin(yaw), omega

    def advance(self, left: float, right: float) -> None:
        self._ctrl[0], self._ctrl[1] = left, right
        mujoco.mj_step(self.model, self.data)
        self.wheel_speeds = self._qvel.item(6), self._qvel.item(7)

    def halt(self) -> None:
        self._qvel[:] = 0
        self.wheel_speeds = (0.0, 0.0)

    def configure(self, payload: bool, floor: bool) -> None:
        self.model = build_model(*self._design, payload=payload, floor=floor)
        data = mujoco.MjData(self.model)
        data.qpos, data.qvel = self._qpos, self._qvel
        self._use(data)


_urdf = lru_cache(render_urdf)


@lru_cache(maxsize=64)
def build_model(
    robot: Robot, faults: Faults, dt: float, payload: bool, floor: bool
) -> mujoco.MjModel:
    true = replace(
        robot,
        mass=robot.mass * faults.mass_scale,
        inertia=robot.inertia * faults.mass_scale,
        wheel_separation=robot.wheel_separation * faults.track_scale,
    )
    spec = mujoco.MjSpec.from_string(_urdf(true))
    spec.option.timestep = dt
    spec.option.gravity = 0, 0, -GRAVITY
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    for geom in spec.geoms:  # parts touch the floor but not each other, and set the friction
        geom.contype, geom.conaffinity, geom.priority = 0, 1, 1
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), conaffinity=0)
    base, track = spec.body("base_link"), robot.wheel_separation
    base.add_freejoint()
    chassis = spec.body("chassis")
    chassis.pos[0] = faults.centre_x * track * true.mass / chassis.mass

    load = robot.mass * faults.payload * payload
    if load:  # inside the chassis, with the robot's radius of gyration
        spin = robot.inertia * load / robot.mass
        place = faults.payload_x * track, faults.payload_y * track, chassis.pos[2]
        inertia = 0.6 * spin, 0.6 * spin, spin
        base.add_body(pos=place, ipos=(0, 0, 0), mass=load, inertia=inertia, explicitinertial=True)

    for end in ("front", "rear"):
        caster = spec.geom(f"{end}_caster")
        caster.condim = 1  # a ball that rolls freely; the axles carry all rolling resistance
        caster.solref[0] = CASTER_SOFTNESS

    share = (true.mass + load) / 2
    rolling = faults.rolling_friction + faults.floor_rolling * floor
    viscous = faults.viscous_friction + faults.floor_viscous * floor
    for side, scale in (("left", faults.left_radius_scale), ("right", faults.right_radius_scale)):
        radius = robot.wheel_radius * scale
        spec.body(f"{side}_wheel").pos[2] = radius
        tyre = spec.geom(f"{side}_wheel")
        tyre.type = mujoco.mjtGeom.mjGEOM_SPHERE  # crowned; a rigid cylinder scrubs on its rims
        tyre.size[0], tyre.friction[0] = radius, TYRE_FRICTION
        axle = spec.joint(f"{side}_wheel_joint")
        axle.armature = ROTOR_INERTIA * robot.mass * robot.wheel_radius**2
        axle.frictionloss = rolling * share * GRAVITY * radius
        axle.damping[0] = viscous * share * radius**2
        spec.add_actuator(target=axle.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    return spec.compile()
