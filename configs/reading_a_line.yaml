# A fitted line has residuals, an intercept and a slope, and it makes predictions.
scene: fit
title: Reading a fitted line
seed: 4
data:
  source: Made-up data
  n: 20
  columns:
    distance: uniform(1, 12)
    fare: 4 + 1.9 * distance + normal(0, 2)
  labels: {distance: Distance (km), fare: Fare (€)}
at: [8]
beats:
  data: {say: "[Each dot](data) is one taxi ride."}
