# Move the intercept or the slope away from the best line, and the squared error climbs a parabola.
scene: parameter_sensitivity
title: Two dials, one lowest error
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 30
  columns:
    sunshine: uniform(0, 10)
    energy: 6 * sunshine + 20 + normal(0, 6)
  x: sunshine
  y: energy
  labels: {sunshine: Sunshine (hours), energy: Energy (MWh)}
style: {notation: beta}        # or theta, wb, mb
beats:
  data: {say: "[Each dot](data) is one day at a solar park."}
