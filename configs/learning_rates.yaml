# Too small a rate crawls, a larger one overshoots, and past the stable limit it blows up.
scene: gradient_descent
text:
  title: The learning rate decides whether training works
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 100
  columns:
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + normal(0, 5)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
training: {epochs: 32}
runs:                          # each rate is a percentage of the stable limit
  - {label: Too small, learning_rate: 1%, expect: unfinished}
  - {label: About right, learning_rate: 25%, expect: converged}
  - {label: Overshooting, learning_rate: 85%, expect: converged}
  - {label: Too large, learning_rate: 103%, expect: diverged}
panels: [valley, loss]         # valley alone sets the runs side by side
