# A pose straight from a scan matcher.
position_noise: 0.01
yaw_noise: 0.02
speed_noise: 0.003
