# Every line is a point on a bowl, and training rolls that point to the bottom.
scene: gradient_descent
text:
  title: Training is a walk downhill
data:
  source: Made-up data
  n: 40
  columns:                     # near x = 0, so that the bowl over intercept and slope is round
    temperature: uniform(-4, 6)
    visitors: 12 * temperature + 90 + normal(0, 14)
  x: temperature
  y: visitors
  labels: {temperature: Temperature (°C), visitors: Attendance}
training: {learning_rate: 0.08, expect: converged}
panels: [surface, fit]         # or contour, for the bowl from above
turn: false                    # true turns the camera at the end
beats:
  data: {say: "[Each dot](data) is one winter day at a park."}
