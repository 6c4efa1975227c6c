# An off-centre load on the way, which raises the mass 2.5 times.
payload: 1.5
payload_time: 10.0
payload_x: 0.15
payload_y: 0.1
