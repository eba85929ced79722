# A new scenario needs no code: a retinal damage score against HbA1c.
scene: intervals
title: The average patient, and the next patient
data:
  source: Made-up data, not for clinical use
  n: 200
  columns:
    hba1c: uniform(5, 12)
    damage: 8 * hba1c - 20 + normal(0, 7)
  labels: {hba1c: Blood sugar (% HbA1c), damage: Damage score}
at: [9]
first_rows: 6
