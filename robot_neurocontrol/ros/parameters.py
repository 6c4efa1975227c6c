"""Declare a node's settings as ROS parameters."""

from dataclasses import Field, asdict, fields
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from robot_neurocontrol.robot import read_robot_file
from robot_neurocontrol.ros.options import Groups, Shared, Simulation, node_groups
from robot_neurocontrol.settings import checked, refuse_unknown, spec_of, valid_values

ROS_PARAMETERS = ("use_sim_time", "start_type_description_service", "qos_overrides.")


def declare(node: Node, groups: Groups, live: tuple[str, ...] = ()) -> dict[str, Any]:
    """Every value: as given, else from the robot's or the faults' file, else its default.

    Only those named in `live` can be set later. Another node's parameter is passed over, so that
    one file serves them all; one that no node has is refused.
    """
    given = {
        name: parameter.value
        for name, parameter in node._parameter_overrides.items()
        if not name.startswith(ROS_PARAMETERS)
    }
    if not _names(groups).issuperset(given):
        refuse_unknown(given, sorted(_names(sum(node_groups().values(), ()))), "parameter")

    defaults = read_robot_file(Shared.pick(given).robot)
    if Simulation in groups:
        from robot_neurocontrol.simulation import Faults

        defaults |= asdict(Faults.load(Simulation.pick(given).faults))
    chosen, values = defaults | given, {}
    for declared in (declared for group in groups for declared in fields(group)):
        name = declared.name
        values[name] = checked(declared, chosen.get(name, declared.default))
        descriptor = _describe(declared, read_only=name not in live)
        node.declare_parameter(name, values[name], descriptor, ignore_override=True)
    return values


def _names(groups: Groups) -> set[str]:
    return {name for group in groups for name in group.names()}


def _describe(declared: Field[Any], read_only: bool) -> ParameterDescriptor:
    spec = spec_of(declared)
    descriptor = ParameterDescriptor(
        description=spec.description,
        additional_constraints=valid_values(declared),
        read_only=read_only,
    )
    if declared.type is float:
        limits = FloatingPointRange(from_value=float(spec.low), to_value=float(spec.high))
        descriptor.floating_point_range = [limits]
    elif declared.type is int:
        descriptor.integer_range = [IntegerRange(from_value=int(spec.low), to_value=int(spec.high))]
    return descriptor
