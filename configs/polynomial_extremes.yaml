# A stiff model misses the pattern; a flexible one chases noise until it has enough data.
scene: polynomial_extremes
title: How flexible should the model be?
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 100
  columns:
    temperature: uniform(20, 48)
    power: 85 - 0.12 * (temperature - 35) ** 2 + normal(0, 3)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
degrees: [1, 2, 10]            # one panel each, up to six
train_size: {start: 15, end: auto}   # auto is four fifths of the rows
