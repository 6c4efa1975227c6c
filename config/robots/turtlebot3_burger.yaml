# TurtleBot3 Burger. Inertia, accelerations and torque are estimates.
/**:
  ros__parameters:
    wheel_radius: 0.033
    wheel_separation: 0.16
    mass: 1.0
    inertia: 0.005
    max_speed: 0.21
    max_turn_rate: 2.6
    max_accel: 1.0
    max_turn_accel: 6.0
    max_torque: 0.1
    base_frame: base_footprint
    odom_rate: 20.0
