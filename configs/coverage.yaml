# About 95 in 100 confidence intervals hold the truth, and you never know which.
scene: sampling
title: What 95% confidence means
seed: 1
data:
  source: Made-up data
  n: 20
  columns:
    hours: uniform(0, 10)
    score: 50 + 3 * hours + normal(0, 7)
  labels: {hours: Revision (hours), score: Test score}
samples: 100
panels: [fit, intervals]
