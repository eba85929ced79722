# Another sample gives another slope, and the standard error says by how much.
scene: sampling
title: Another sample, another slope
seed: 7
data:
  source: Made-up data
  n: 20
  columns:
    hours: uniform(0, 10)
    score: 50 + 3 * hours + normal(0, 7)
  labels: {hours: Revision (hours), score: Test score}
samples: 120
