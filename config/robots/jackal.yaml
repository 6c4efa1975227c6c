# Clearpath Jackal. Inertia, accelerations and torque are estimates.
/**:
  ros__parameters:
    wheel_radius: 0.098
    wheel_separation: 0.563  # 0.37559 m times 1.5, for skid steering
    mass: 16.5
    inertia: 0.6
    max_speed: 2.0
    max_turn_rate: 4.0
    max_accel: 2.0
    max_turn_accel: 6.0
    max_torque: 6.0
    odom_topic: platform/odom/filtered
