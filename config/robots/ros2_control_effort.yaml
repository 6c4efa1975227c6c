# The default robot, driven by torque through ros2_control as in config/ros2_control_effort.yaml.
# Put in your own dimensions.
/**:
  ros__parameters:
    wheel_radius: 0.1
    wheel_separation: 0.5
    mass: 30.0
    inertia: 1.5
    max_speed: 0.5
    max_turn_rate: 1.5
    max_accel: 1.0
    max_turn_accel: 3.0
    max_torque: 8.0
    output: torque
    torque_topic: wheel_effort_controller/commands
    state_source: joint_states
    left_joint: left_wheel_joint
    right_joint: right_wheel_joint
    odom_rate: 100.0
