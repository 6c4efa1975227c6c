"""Estimate what the inverse model misses, and predict across the delay."""

import math
from bisect import bisect

from robot_neurocontrol.control.inverse_model import MAX_DELAY


class Observer:
    """One channel's speed less the reference's, as a first-order system:

    inertia surplus' = correction(t - delay) + disturbance - damping surplus

    The correction is the part of the effort that is not feed-forward.
    """

    def __init__(self, t: float, surplus: float) -> None:
        self.surplus, self.disturbance = surplus, 0.0
        self._t = t
        self._times, self._corrections = [-math.inf], [0.0]
        self._delay, self._inertia, self._decay = 0.0, 1.0, 1.0

    def sent(self, correction: float) -> None:
        self._times.append(self._t)
        self._corrections.append(correction)
        if self._times[1] < self._t - 2 * MAX_DELAY:
            del self._times[1], self._corrections[0]

    def set_model(self, inertia: float, damping: float, delay: float) -> None:
        self._delay, self._inertia, self._decay = delay, inertia, max(damping / inertia, 0.01)

    def update(self, t: float, measured: float, speed_rate: float, disturbance_rate: float) -> None:
        """Correct with the measured surplus. The rates, in 1/s, are the observer's poles."""
        dt, decay = t - self._t, self._decay
        expected, _ = self._advance(self._t, t)
        natural = math.exp(-decay * dt)
        fast = min(math.exp(-speed_rate * dt), natural)
        slow = math.exp(-disturbance_rate * dt)
        miss = measured - expected
        self.surplus = expected + (1 - fast * slow / natural) * miss
        self.disturbance += (1 - fast) * (1 - slow) * self._inertia * decay / (1 - natural) * miss
        self._t = t

    def predict(self) -> tuple[float, float]:
        """The surplus when an effort sent now takes effect, and its integral until then."""
        return self._advance(self._t, self._t + self._delay)

    def _advance(self, start: float, end: float) -> tuple[float, float]:
        times, decay = self._times, self._decay
        per_effort = 1 / (self._inertia * decay)
        now, end = start - self._delay, end - self._delay
        surplus, integral = self.surplus, 0.0
        index = bisect(times, now)
        while now < end:
            until = times[index] if index < len(times) and times[index] < end else end
            steady = (self._corrections[index - 1] + self.disturbance) * per_effort
            change = (surplus - steady) * math.expm1(decay * (now - until))
            surplus, integral = surplus + change, integral + steady * (until - now) - change / decay
            now, index = until, index + 1
        return surplus, integral
