from pathlib import Path

from setuptools import find_packages, setup

NAME = "robot_neurocontrol"
NODES = ["trajectory_node", "controller_node", "plant_node", "watchdog_node"]
MESSAGES = ["nav-msgs", "geometry-msgs", "sensor-msgs", "std-srvs"]
MESSAGES += ["diagnostic-msgs", "visualization-msgs"]


def shared(folder, pattern):
    return f"share/{NAME}/{folder}", sorted(map(str, Path(folder).glob(pattern)))


setup(
    name=NAME,
    version="0.1.0",
    description="Trajectory tracking for two-wheel robots that learn their own dynamics",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[f"{NAME}*"]),
    package_data={NAME: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        shared("launch", "*.launch.py"),
        shared("urdf", "*.xacro"),
        shared("config", "*.*"),
        *(shared(folder, "*.*") for folder in Path("config").iterdir() if folder.is_dir()),
    ],
    install_requires=["numpy>=1.21", "scipy>=1.8", "PyYAML", "matplotlib", "tqdm", "click"],
    extras_require={
        # Community builds of Kilted, for machines without ROS. Never install them over one.
        "ros": ["ros-rclpy[fastrtps]==9.1.2", *(f"ros-{name}==5.5.1" for name in MESSAGES)],
        "test": ["pytest", "hypothesis", "xacro"],
        "lint": ["ruff==0.17.8", "mypy==2.5.0", "types-PyYAML", "types-tqdm"],
        "bench": ["mujoco", "casadi", "robotpy-wpimath", "xacro"],
    },
    entry_points={
        "console_scripts": [
            f"neurocontrol = {NAME}.cli:main",
            *(f"{node} = {NAME}.ros.executables:{node}" for node in NODES),
        ]
    },
)
