# 100 ms round the loop, as over a wireless link.
command_delay: 0.06
odometry_delay: 0.04
