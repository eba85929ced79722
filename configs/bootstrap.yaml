# Drawing again from the one sample that you have shows how unsure its slope is.
scene: sampling
title: "The bootstrap: samples from the sample"
seed: 3
data:
  source: Made-up data
  n: 25
  columns:
    area: uniform(30, 110)
    rent: 250 + 9 * area + normal(0, 120)
  labels: {area: Area (m²), rent: Rent (€)}
method: bootstrap
samples: 2000
