# Holding a column fixed means taking its part out of both x and y.
scene: controlling
title: Do ice creams go with sunburn?
seed: 5
data:
  source: Made-up data
  n: 90
  columns:
    sun: uniform(1, 12)
    ice_creams: 60 + 22 * sun + normal(0, 32)
    sunburns: 8 + 2.5 * sun + normal(0, 3)
  x: ice_creams
  y: sunburns
  labels: {sun: Sunshine (hours), ice_creams: Ice cream sales, sunburns: Sunburn}
control: sun
beats:
  data: {say: "[Each dot](data) is one day at the beach."}
