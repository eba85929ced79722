# Where theory says that zero goes with zero, the intercept can be left out.
scene: fit
title: A spring's line goes through the origin
seed: 0
data:
  source: Made-up data
  n: 10
  columns:
    load: linspace(6, 11)
    stretch: 2.4 * load + normal(0, 1.3)
  labels: {load: Load (N), stretch: Stretch (mm)}
model:
  - {formula: stretch ~ load, label: With an intercept}
  - {formula: stretch ~ 0 + load, label: Through zero}
beats:
  data: {say: "[Each dot](data) is one weight hung from a spring."}
  result1: {say: "With no load at all, [this line](model) predicts a stretch of {intercept} mm."}
  model2: {say: "No load means no stretch, so force [the line](model) through the origin."}
  result: {say: "[The slope](model) is {slope} mm per N, and its standard error falls from {models.0.terms.load.se:.2f} to {models.1.terms.load.se:.2f}."}
