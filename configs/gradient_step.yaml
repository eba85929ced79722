# One step of gradient descent is arithmetic that you can do by hand.
scene: gradient_step
title: One gradient step, by hand
data:
  source: Made-up data
  columns: {x: [1, 2, 3], y: [2, 3, 5]}
training: {learning_rate: 0.1, loss: half_mse, start: {intercept: 0, slope: 1}}
style: {notation: theta}
