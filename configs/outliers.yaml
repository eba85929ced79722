# Squared error lets one far-off point pull the line; absolute error resists it better.
scene: outliers
title: What an outlier does to a line
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 20
  columns:
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + normal(0, 5)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
dragged: auto                  # one point for each 30 rows
beats:
  data: {say: "[Each dot](data) is one day at a solar park."}
