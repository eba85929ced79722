# A new scenario needs no code: delivery delay against distance.
scene: r_squared
title: How much of the variation in delays does distance explain?
data:
  source: Made-up data
  n: 60
  columns:
    distance: uniform(1, 25)
    delay: 0.9 * distance + exponential(6)
  labels: {distance: Distance (km), delay: Delay (minutes)}
beats:
  data: {say: "[Each dot](data) is one delivery."}
