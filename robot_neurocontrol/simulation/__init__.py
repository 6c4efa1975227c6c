"""A simulated base with faults, and the closed loop around it."""

from robot_neurocontrol.simulation.faults import Faults
from robot_neurocontrol.simulation.loop import simulate
from robot_neurocontrol.simulation.plant import Plant
from robot_neurocontrol.simulation.run import Run

__all__ = ["Faults", "Plant", "Run", "simulate"]
