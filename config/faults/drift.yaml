# Wheel odometry alone, on unequal tyres that slip. No tracker can see this error.
odometry: wheels
left_radius_scale: 0.998
side_slip: 0.005
