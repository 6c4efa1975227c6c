# The default robot on ros2_control's diff_drive_controller. Put in your own dimensions.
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
    odom_topic: diff_drive_controller/odom
    cmd_vel_topic: diff_drive_controller/cmd_vel
