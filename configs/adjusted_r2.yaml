# R² never falls as features join, even pure noise; adjusted and held-out R² can.
scene: adjusted_r2
title: R² rewards useless features
seed: 31                       # a clear case; others tell a noisier story
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 40
  columns:
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + normal(0, 12)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
useless: auto                  # half as many as there are rows, up to 60
