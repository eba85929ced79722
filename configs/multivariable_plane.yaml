# With two features the line becomes a plane, and it is trained in just the same way.
scene: gradient_descent
text:
  title: With two features, the model is a plane
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 60
  columns:
    temperature: uniform(20, 48)
    irradiance: uniform(200, 1000)
    power: 0.9 * temperature + 0.06 * irradiance + 5 + normal(0, 7)
  x: [temperature, irradiance]
  y: power
  labels: {temperature: Temperature (°C), irradiance: Irradiance (W/m²), power: Power (MW)}
training: {expect: converged}
panels: [plane, loss]
turn: true                     # the camera turns once training ends
beats:
  data: {say: "[Each dot](data) is one day at a solar park."}
