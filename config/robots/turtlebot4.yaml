# TurtleBot 4. Inertia, turn acceleration and torque are estimates.
/**:
  ros__parameters:
    wheel_radius: 0.03575
    wheel_separation: 0.233
    mass: 3.945
    inertia: 0.055
    max_speed: 0.306
    max_turn_rate: 1.9
    max_accel: 0.9
    max_turn_accel: 5.0
    max_torque: 0.35
    allow_reversing: false  # the base restricts it by default
    odom_rate: 20.0
