# Correlation is the slope once both axes are in standard units.
scene: correlation
title: Correlation is a slope in standard units
seed: 13
data:
  source: Made-up data
  n: 70
  columns:
    height: normal(172, 9)
    weight: 70 + 0.8 * (height - 172) + normal(0, 8)
  labels: {height: Height (cm), weight: Weight (kg)}
