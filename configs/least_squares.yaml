# The best line passes through the two means, with a slope made of signed products.
scene: least_squares
title: Least squares, step by step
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
