# R² is the share of the variation around the mean that the line takes away.
scene: r_squared
title: "R²: the share of variation that a line explains"
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 100
  columns:
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + normal(0, 5)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
beats:
  data: {say: "[Each dot](data) is one day at a solar park."}
