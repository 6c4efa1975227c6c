"""From the error in pose to the twist that closes it."""

import math

from robot_neurocontrol.control.actuator import Pair
from robot_neurocontrol.control.estimator import Estimator
from robot_neurocontrol.signals import Pose, Reference

LATERAL = 0.7  # of the bandwidth
MAX_APPROACH = 1.0  # rad off the path's heading


def closing_speed(error: float, gain: float, accel: float) -> Pair:
    """gain * error when near, and a speed that `accel` can stop from when far. Also its slope."""
    if abs(error) * gain * gain <= accel:
        return gain * error, gain
    speed = math.sqrt(2 * accel * abs(error) - (accel / gain) ** 2)
    return math.copysign(speed, error), accel / speed


def feedback(
    error: Pose,
    ahead: Reference,
    estimator: Estimator,
    delay: float,
    surplus: Pair,
    gained: Pair,
    bandwidth: float,
    accel: Pair,
    fade_speed: float,
) -> tuple[Pair, Pair]:
    """The twist to add to the reference's, and its derivative. All is in SI units.

    It acts on the error that is expected after `delay`. By then the robot's twist will exceed the
    reference's by `surplus`, and it will have `gained` distance and angle on it. A large error
    closes within `accel`. Below `fade_speed`, steering no longer moves the robot sideways.
    """
    v, omega = ahead.v, ahead.omega
    heading = error.yaw + estimator.slip * (omega - ahead.turn_accel * delay)  # leads the slip
    creep = estimator.offset * omega - estimator.drift_side
    lateral = error.y + delay * (v * math.sin(heading - gained[1] / 2) + creep - omega * error.x)
    heading -= gained[1]
    lost = v * (math.cos(heading) - 1)
    along = error.x + delay * (lost + omega * error.y) - gained[0]

    catch_up, slope = closing_speed(along, bandwidth, accel[0])
    extra_accel = slope * (lost + omega * lateral - surplus[0])

    # Backstepping: the lateral error sets a heading of approach, and that sets the turn rate.
    fade = v / (v * v + fade_speed * fade_speed)  # 1 / v, but zero at rest
    sideways, slope = closing_speed(lateral, LATERAL * bandwidth, accel[0] / 2)
    tilt = math.tanh((sideways + creep) * fade / MAX_APPROACH)
    lateral_rate = v * math.sin(heading) + creep - (omega + surplus[1]) * along
    approach_rate = slope * lateral_rate * fade * (1 - tilt * tilt)
    steer, slope = closing_speed(heading + MAX_APPROACH * tilt, bandwidth, accel[1])
    return (lost + catch_up, steer), (extra_accel, slope * (approach_rate - surplus[1]))
