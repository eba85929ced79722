# Logarithms turn a power law into a straight line.
scene: fit
title: Logarithms straighten a power law
seed: 5
data:
  source: Made-up data
  n: 40
  columns:
    mass: exp(uniform(0, 6))
    pulse: 220 * mass ** -0.25 * lognormal(0, 0.09)
  labels: {mass: Body mass (kg), pulse: Heart rate (bpm)}
model: [pulse ~ mass, log(pulse) ~ log(mass)]
beats:
  data: {say: "[Each dot](data) is one kind of mammal."}
