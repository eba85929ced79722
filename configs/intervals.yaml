# More data shrink the confidence band towards nothing, while the prediction band levels off.
scene: intervals
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 600
  columns:
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + normal(0, 9)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
level: 0.95                    # add at: [40] to mark a prediction at a chosen x
