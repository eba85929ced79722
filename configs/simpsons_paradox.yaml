# A slope can point one way overall, and the other way within every group.
scene: fit
title: Simpson's paradox
seed: 6
data:
  source: Made-up data
  n: 60
  columns:
    severity: randint(0, 3)
    illness: where(severity == 0, "Mild", where(severity == 1, "Moderate", "Severe"))
    dose: 20 + 22 * severity + normal(0, 7)
    recovery: 16 + 13 * severity - 0.33 * dose + normal(0, 1.3)
  labels: {dose: Dose (mg), recovery: Recovery time (days)}
model:
  - {formula: recovery ~ dose, label: All patients}
  - {formula: recovery ~ dose + illness, label: By illness}
beats:
  data: {say: "[Each dot](data) is one patient."}
