# A 30 kg indoor robot. Copy this file to describe your own.
/**:
  ros__parameters:
    wheel_radius: 0.1       # m
    wheel_separation: 0.5   # m
    mass: 30.0              # kg
    inertia: 1.5            # kg m^2; about mass * wheel_separation^2 / 5 if unknown
    max_speed: 1.5          # m/s
    max_turn_rate: 2.5      # rad/s
    max_accel: 2.0          # m/s^2
    max_turn_accel: 6.0     # rad/s^2
    max_torque: 8.0         # N m at each wheel
    odom_topic: odom
    cmd_vel_topic: cmd_vel
