# A healthy base on a hard floor, with exact odometry.
payload: 0.0
