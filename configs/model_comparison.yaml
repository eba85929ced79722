# The right feature can beat a fancier model.
scene: model_comparison
title: Does a fancier model predict better?
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 500
  columns:
    temperature: uniform(22, 46)
    irradiance: uniform(200, 1000)
    cloud: uniform(0, 80)
    power: max(0, 0.08 * irradiance - 0.15 * (temperature - 30) ** 2 - 0.25 * cloud + 50 + normal(0, 4))
  x: [temperature, irradiance, cloud]
  y: power
  labels:
    temperature: Temperature (°C)
    irradiance: Irradiance (W/m²)
    cloud: Cloud cover (%)
    power: Power (MW)
test_fraction: 0.2
models: [line, tree, forest, squared]   # squared is the line plus the most curved feature's square
depth: 5
trees: 100
