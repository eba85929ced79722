# Groups can share one line, have parallel lines, or each have a slope of their own.
scene: fit
title: One line, two lines, two slopes
seed: 8
data:
  source: Made-up data
  n: 50
  columns:
    site: where(uniform(0, 1) < 0.5, "Shaded", "Sunny")
    water: uniform(1, 10)
    crop: 8 + water + where(site == "Sunny", 2 + 1.3 * water, 0) + normal(0, 1.8)
  labels: {water: Water (litres), crop: Crop (kg)}
model:
  - {formula: crop ~ water, label: Pooled}
  - {formula: crop ~ water + site, label: Parallel lines}
  - {formula: crop ~ water * site, label: Separate slopes}
beats:
  data: {say: "[Each dot](data) is one bed of tomatoes."}
