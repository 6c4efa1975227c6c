# An off-centre load, halfway round the figure of eight, that raises the mass 2.5 times.
payload: 1.5
payload_time: 12.0
payload_x: 0.15
payload_y: 0.1
