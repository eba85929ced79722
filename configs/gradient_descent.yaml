# Small steps downhill turn a poor guess into the best line.
scene: gradient_descent
title: Gradient descent fits a line to solar output
seed: 42
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 100
  columns:                     # in order: a formula, or a list of values
    temperature: uniform(20, 48)
    power: 1.8 * temperature + 15 + normal(0, 5)
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
training:
  learning_rate: 0.05          # try 0.9 to overshoot, or 1.1 to diverge
  epochs: 100                  # epoch 0 is the start
  start: auto                  # or {intercept: 90, slope: -1}, in the data's units
  scaling: standardize         # or center, none
  loss: mse                    # or half_mse, the 1/2m convention
panels: [fit, loss]
animation: {frames: auto, fps: 20, hold: 2, loop: true}
output: {formats: [gif, png], size: [1280, 720]}
beats:
  data: {say: "[Each dot](data) is one day at a solar park."}
