# A new scenario needs no code: battery health falls with fast charges.
scene: gradient_descent
title: Fitting a line to battery health
data:
  source: Made-up data
  columns:
    charges: randint(0, 600)
    health: 98 - 0.03 * charges + normal(0, 1.5)
  labels: {charges: Fast charging (charges), health: Battery health (%)}
beats:
  data: {say: "[Each dot](data) is one car's battery."}
