# Errors with heavy tails peel away from both ends of the Q-Q line.
scene: diagnostics
text:
  title: Are the errors normal?
seed: 30                       # a clear case; others tell a noisier story
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 200
  columns:
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + 3 * student_t(2.5)   # now and then, a very large error
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
panels: [residuals_vs_fitted, qq]   # add leverage for Cook's distance
