# Two features that say the same thing unsettle their coefficients far more than the predictions.
scene: multicollinearity
title: Twin features make coefficients unreliable
data:
  source: Made-up data
  n: 80
  columns:
    sq ft: uniform(600, 3000)
    sq m: 0.0929 * `sq ft` + normal(0, 3)   # remove the noise for exact collinearity
    age: uniform(0, 50)
    price: 0.12 * `sq ft` - 1.5 * age + 120 + normal(0, 30)
  x: [sq ft, sq m, age]
  y: price
  labels: {price: Price (thousands)}
vif_limit: 5
