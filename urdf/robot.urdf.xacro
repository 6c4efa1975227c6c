<?xml version="1.0"?>
<!-- A two-wheel base with a ball caster at each end. The arguments are keys of a robot's YAML
     file. The parts are uniform solids that add up to its mass and its inertia. -->
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="two_wheel_base">
  <xacro:arg name="base_frame" default="base_link"/>
  <xacro:arg name="left_joint" default="left_wheel_joint"/>
  <xacro:arg name="right_joint" default="right_wheel_joint"/>
  <xacro:property name="radius" value="$(arg wheel_radius)"/>
  <xacro:property name="track" value="$(arg wheel_separation)"/>
  <xacro:property name="mass" value="$(arg mass)"/>
  <xacro:property name="inertia" value="$(arg inertia)"/>

  <!-- A "spread" is a part's inertia about the robot's vertical axis, per unit of mass. -->
  <xacro:property name="tyre" value="${min(0.4 * radius, 0.2 * track)}"/>
  <xacro:property name="wheel_own" value="${radius**2 / 4 + tyre**2 / 12}"/>
  <xacro:property name="wheel_spread" value="${wheel_own + track**2 / 4}"/>
  <xacro:property name="wheel_mass" value="${min(0.02 * mass, 0.1 * inertia / wheel_spread)}"/>

  <xacro:property name="ball" value="${0.35 * radius}"/>
  <xacro:property name="reach" value="${max(0.45 * track, 1.5 * radius)}"/>
  <xacro:property name="ball_spread" value="${0.4 * ball**2 + reach**2}"/>
  <xacro:property name="ball_mass" value="${min(0.005 * mass, 0.05 * inertia / ball_spread)}"/>

  <!-- The chassis is the box between the wheels that has the remaining mass and inertia. -->
  <xacro:property name="box_mass" value="${mass - 2 * (wheel_mass + ball_mass)}"/>
  <xacro:property name="box_spread"
    value="${(inertia - 2 * (wheel_mass * wheel_spread + ball_mass * ball_spread)) / box_mass}"/>
  <xacro:property name="width" value="${min(track - 1.2 * tyre, sqrt(6 * box_spread))}"/>
  <xacro:property name="depth" value="${sqrt(12 * box_spread - width**2)}"/>
  <xacro:property name="height" value="${1.4 * radius}"/>

  <material name="blue"><color rgba="0.16 0.42 0.75 1"/></material>
  <material name="black"><color rgba="0.12 0.12 0.14 1"/></material>
  <material name="grey"><color rgba="0.7 0.7 0.72 1"/></material>

  <xacro:macro name="solid" params="name m xx yy zz colour roll:=0 *shape">
    <link name="${name}">
      <visual>
        <origin rpy="${roll} 0 0"/>
        <geometry><xacro:insert_block name="shape"/></geometry>
        <material name="${colour}"/>
      </visual>
      <collision name="${name}">
        <origin rpy="${roll} 0 0"/>
        <geometry><xacro:insert_block name="shape"/></geometry>
      </collision>
      <inertial>
        <mass value="${m}"/>
        <inertia ixx="${m * xx}" iyy="${m * yy}" izz="${m * zz}" ixy="0" ixz="0" iyz="0"/>
      </inertial>
    </link>
  </xacro:macro>

  <xacro:macro name="wheel" params="side y">
    <xacro:solid name="${side}_wheel" m="${wheel_mass}" colour="black" roll="${pi / 2}"
      xx="${wheel_own}" yy="${radius**2 / 2}" zz="${wheel_own}">
      <cylinder radius="${radius}" length="${tyre}"/>
    </xacro:solid>
    <joint name="$(arg ${side}_joint)" type="continuous">
      <parent link="$(arg base_frame)"/>
      <child link="${side}_wheel"/>
      <origin xyz="0 ${y} ${radius}"/>
      <axis xyz="0 1 0"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="fix" params="name x z">
    <joint name="${name}_joint" type="fixed">
      <parent link="$(arg base_frame)"/>
      <child link="${name}"/>
      <origin xyz="${x} 0 ${z}"/>
    </joint>
  </xacro:macro>

  <xacro:macro name="caster" params="end x">
    <xacro:solid name="${end}_caster" m="${ball_mass}" colour="grey"
      xx="${0.4 * ball**2}" yy="${0.4 * ball**2}" zz="${0.4 * ball**2}">
      <sphere radius="${ball}"/>
    </xacro:solid>
    <xacro:fix name="${end}_caster" x="${x}" z="${ball}"/>
  </xacro:macro>

  <!-- On the floor, under the axle's midpoint. -->
  <link name="$(arg base_frame)"/>

  <xacro:solid name="chassis" m="${box_mass}" colour="blue" zz="${box_spread}"
    xx="${(width**2 + height**2) / 12}" yy="${(depth**2 + height**2) / 12}">
    <box size="${depth} ${width} ${height}"/>
  </xacro:solid>
  <xacro:fix name="chassis" x="0" z="${1.5 * ball + height / 2}"/>

  <xacro:wheel side="left" y="${track / 2}"/>
  <xacro:wheel side="right" y="${-track / 2}"/>
  <xacro:caster end="front" x="${reach}"/>
  <xacro:caster end="rear" x="${-reach}"/>
</robot>
