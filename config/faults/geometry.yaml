# Worn tyres, and a track wider than the drawing says.
left_radius_scale: 0.95
right_radius_scale: 0.98
track_scale: 1.08
