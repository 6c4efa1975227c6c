"""What the launch files share."""

from collections.abc import Callable, Iterable
from typing import Any

from launch.actions import DeclareLaunchArgument, EmitEvent, OpaqueFunction
from launch.events import Shutdown
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from robot_neurocontrol.files import preset_names, share_dir
from robot_neurocontrol.options import CONTROLLERS, OUTPUTS
from robot_neurocontrol.ros.isolation import owned

PACKAGE = "robot_neurocontrol"
Remappings = Iterable[tuple[str, str]]


def argument(name: str, default: str | None, description: str) -> Any:
    choices = ["true", "false"] if default in ("true", "false") else None
    return DeclareLaunchArgument(
        name, default_value=default, description=description, choices=choices
    )


def robot_arguments(default_robot: str | None) -> list[Any]:
    robots, fallback = ", ".join(preset_names("robots")), "If empty, as in the robot's file"
    return [
        argument("robot", default_robot, f"A YAML file, or one of {robots}."),
        argument("controller", "", f"{' or '.join(CONTROLLERS)}. {fallback}, else fel."),
        argument("output", "", f"{' or '.join(OUTPUTS)}. {fallback}, else velocity."),
    ]


def describe(arguments: list[Any], make: Callable[[dict[str, Any]], list[Any]]) -> Any:
    """`make` gives the actions for the arguments' values, in which true and false are bools."""

    def actions(context: Any) -> list[Any]:
        values = {each.name: context.launch_configurations[each.name] for each in arguments}
        return make(
            values | {each.name: values[each.name] == "true" for each in arguments if each.choices}
        )

    return LaunchDescription([*arguments, OpaqueFunction(function=actions)])


def given(values: dict[str, Any], *names: str) -> dict[str, Any]:
    """Those of the named arguments that are not empty."""
    return {name: values[name] for name in names if values[name] != ""}


def node(
    executable: str,
    namespace: str,
    parameters: dict[str, Any],
    remappings: Remappings = (),
    package: str = PACKAGE,
    arguments: Iterable[str] = (),
) -> Any:
    """A node of this package ends the launch when it ends; a viewer, which may crash, does not.

    Text stays text, even if it reads as YAML.
    """
    typed = {
        name: ParameterValue(value, value_type=type(value)) for name, value in parameters.items()
    }
    return Node(
        package=package,
        executable=executable,
        namespace=namespace or None,
        parameters=[typed],
        remappings=list(remappings),
        arguments=list(arguments),
        additional_env=owned(),
        output="screen",
        on_exit=_shut_down if package == PACKAGE else None,
    )


def _shut_down(_: Any, context: Any) -> Any:
    return None if context.is_shutdown else EmitEvent(event=Shutdown())


def rviz(namespace: str, use_sim_time: bool, remappings: Remappings) -> Any:
    config = str(share_dir() / "config" / "tracking.rviz")
    parameters = {"use_sim_time": use_sim_time}
    return node("rviz2", namespace, parameters, remappings, "rviz2", ["-d", config])
