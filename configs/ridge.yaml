# A penalty on squared weights calms a wild curve, until it flattens the pattern too.
scene: regularization
title: Ridge calms a wild polynomial
seed: 21                       # a clear case; others tell a noisier story
data:
  source: Made-up data
  n: 40
  columns:
    hour: uniform(6, 18)
    power: 50 + 25 * sin((hour - 6) * pi / 6) + normal(0, 7)
  x: hour
  y: power
  labels: {hour: Hour of the day, power: Site demand (kW)}
penalty: ridge
test_fraction: 0.55            # few training rows, so that the curve starts out wild
