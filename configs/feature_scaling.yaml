# Standardising x makes the bowl round, so that the path runs straight to the bottom.
scene: gradient_descent
text:
  title: What scaling does to the path
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 100
  columns:
    sunshine: uniform(0, 8)
    energy: 6 * sunshine + 20 + normal(0, 4)
  x: sunshine
  y: energy
  labels: {sunshine: Sunshine (hours), energy: Energy (MWh)}
training: {epochs: 40, learning_rate: fastest}   # each run gets its own best fixed rate
runs:
  - {label: Raw x, scaling: none, expect: unfinished}
  - {label: Centred x, scaling: center}
  - {label: Standardised x, scaling: standardize, expect: converged}
panels: [contour]
