# Optimisers take different roads down the same bowl, and noisy ones never quite stand still.
scene: gradient_descent
text:
  title: Optimisers race down one bowl
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 100
  columns:                     # two correlated features make the bowl a long valley
    irradiance: uniform(200, 1000)
    heat: 0.035 * irradiance + 22 + normal(0, 3.5)
    power: 0.09 * irradiance - 1.2 * heat + 60 + normal(0, 6)
  x: [irradiance, heat]
  y: power
training: {epochs: 90}
runs:                          # every learning rate is automatic
  - {label: Batch, optimizer: batch}
  - {label: Stochastic, optimizer: stochastic, expect: unfinished}
  - {label: Mini-batch, optimizer: mini_batch, batch_size: 20, expect: unfinished}
  - {label: Momentum, optimizer: momentum, momentum: 0.8}
  - {label: Adam, optimizer: adam, beta1: 0.8}
panels: [contour, loss]
