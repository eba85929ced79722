# A penalty on absolute weights sets coefficients to exactly zero as it grows.
scene: regularization
title: Lasso switches features off
seed: 27                       # a clear case; others tell a noisier story
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 60
  columns:
    sunshine: uniform(2, 12)
    wind: uniform(0, 10)
    dust: uniform(0, 30)
    cloud: uniform(0, 80)
    humidity: uniform(10, 60)
    pressure: normal(1005, 5)
    energy: 4 * sunshine + 2.5 * wind - 1.1 * dust + 40 + normal(0, 9)   # three features matter
  x: [wind, cloud, sunshine, dust, humidity, pressure]   # geometry shows the first two
  y: energy
penalty: lasso
test_fraction: 0.6
panels: [paths, geometry, error]
