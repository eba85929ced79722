# Shuffling shows which slopes chance alone gives, and a p-value counts the steep ones.
scene: sampling
title: Could chance alone give this slope?
seed: 14
data:
  source: Made-up data
  n: 24
  columns:
    sleep: uniform(5, 9)
    score: 50 + 3 * sleep + normal(0, 7)
  labels: {sleep: Sleep (hours), score: Test score}
method: shuffle
samples: 999
