# Each fold is predicted by a fit that never saw it, and the scores pool.
scene: cross_validation
title: Cross-validation tests a model on unseen rows
seed: 3
data:
  source: Made-up data
  n: 30
  columns:
    dose: uniform(0, 10)
    crop: 20 + 9 * dose - 0.7 * dose^2 + normal(0, 4)
  labels: {dose: Fertiliser (kg), crop: Crop (kg)}
model: crop ~ poly(dose, 3)
