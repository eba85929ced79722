# A stiff model is steadily wrong and a flexible one is unsteady; expected error adds both.
scene: bias_variance
title: The bias–variance trade-off
data:
  source: Made-up data
  n: 16
  columns:
    hour: linspace(6, 18)
    power: 50 + 25 * sin((hour - 6) * pi / 6) + normal(0, 10)
  x: hour
  y: power
  labels: {hour: Hour of the day, power: Site demand (kW)}
degrees: [1, 3, 10]
samples: 30
