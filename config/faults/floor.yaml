# From a hard floor onto deep carpet.
floor_rolling: 0.06
floor_viscous: 0.6
floor_time: 12.0
