# Training error never rises with the degree, so the error on unseen rows must choose.
scene: degree_sweep
title: Choosing the degree on unseen data
seed: 10                       # a clear case; others tell a noisier story
data:
  source: Made-up data
  n: 36
  columns:
    hour: uniform(6, 18)
    power: 50 + 25 * sin((hour - 6) * pi / 6) + normal(0, 7)
  x: hour
  y: power
  labels: {hour: Hour of the day, power: Site demand (kW)}
degrees: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
validation: holdout            # or k_fold, leave_one_out
