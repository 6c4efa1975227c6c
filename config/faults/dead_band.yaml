# A cheap motor driver.
dead_band: 0.08
sag: 0.2
quantum: 0.01
