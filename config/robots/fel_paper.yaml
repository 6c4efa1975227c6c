# The robot of Lee et al. (2005), Table 1. The paper limits only speed and torque, both to 5;
# the other limits, and a speed that suits the shapes, are chosen here.
/**:
  ros__parameters:
    wheel_radius: 0.05
    wheel_separation: 1.0
    mass: 10.0
    inertia: 5.0
    max_speed: 1.5
    max_turn_rate: 2.0
    max_accel: 2.0
    max_turn_accel: 4.0
    max_torque: 5.0
