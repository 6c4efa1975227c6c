"""The `wfnn` law."""

from robot_neurocontrol.control.fel import Fel


class Wfnn(Fel):
    pass
