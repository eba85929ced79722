# A line that fits well within its data can be absurd beyond them.
scene: fit
title: A line knows nothing beyond its data
seed: 3
data:
  source: Made-up data
  n: 24
  columns:
    age: uniform(3, 12)
    height: 77 + 6.2 * age + normal(0, 4)
  labels: {age: Age (years), height: Height (cm)}
at: [9, 30]
beats:
  data: {say: "[Each dot](data) is one child."}
  residual: {skip: true}
  residuals: {skip: true}
  at2: {say: "At 30, the line promises a height of [{models.0.predictions.1.fit} cm](model). People stop growing."}
