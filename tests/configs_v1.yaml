# Configs as format 1 accepted them. Never edit these: they stand for what users have stored.
---
scene: parameter_sensitivity
title: Two dials, one lowest error
data:
  source: Made-up data
  n: 30
  columns: {sunshine: 'uniform(0, 10)', energy: '6 * sunshine + 20 + normal(0, 6)'}
  x: sunshine
  y: energy
  labels: {sunshine: Hours of sunshine, energy: Energy (MWh)}
style: {notation: beta}
text: {title: §, start: §, lifting: §, tilting: §, level: §, pivot: §, end: '§ {best}', intercept: '§
    {b0}', slope: '§ {b1}', mse_axis: §, mse: §, lowest: §, sampled: '§ {rows} {shown}', model: §,
  model_in_time: '§ {origin} {unit}', years: §, days: §, hours: §, minutes: §, seconds: §, player_play: §,
  player_pause: §, player_frame: §}
---
scene: least_squares
title: Least squares, step by step
data:
  source: Made-up data
  n: 100
  columns: {temperature: 'uniform(20, 48)', power: '1.8 * temperature + 15 + normal(0, 5)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
text: {title: §, start: §, means: §, products_positive: §, products_negative: §, products_zero: §,
  slope: §, pin: §, squares: §, means_step: §, products_step: §, slope_step: §, pin_step: '§ {b1}',
  squares_step: §, positive: §, negative: §, mse: §}
---
scene: r_squared
title: 'R²: the share of variation that a line explains'
data:
  source: Made-up data
  n: 100
  columns: {temperature: 'uniform(20, 48)', power: '1.8 * temperature + 15 + normal(0, 5)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
text: {title: §, start: §, turning: §, end: '§ {explained} {unexplained}', mean: §, squares: §, total: §,
  explained: §, unexplained: §, r2: §}
---
scene: gradient_descent
title: Gradient descent fits a line to solar output
seed: 42
data:
  source: Made-up data
  n: 100
  columns: {temperature: 'uniform(20, 48)', power: '1.8 * temperature + 15 + normal(0, 5)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
training:
  learning_rate: 0.05
  epochs: 100
  start: {intercept: 76.33, slope: -2}
  scaling: standardize
  loss: mse
panels: [fit, loss]
animation: {frames: auto, fps: 20, hold: 2, loop: true}
output:
  formats: [gif, png]
  size: [1280, 720]
text: {title: §, start: '§ {best} {loss}', learning: §, downhill: §, overshooting: §, sampling: '§
    {count}', coasting: §, thrashing: §, diverging: §, converged: '§ {epoch}', unfinished: '§ {best}
    {epoch} {loss}', hovering: §, diverged: '§ {rate}', unstable: '§ {limit} {rate}', overflow: '§
    {epoch} {verdict}', race_start: '§ {count}', race: §, crawls: '§ {label}', zigzags: '§ {label}',
  jitters: '§ {label}', coasts: '§ {label}', explodes: '§ {label}', race_won: '§ {epoch} {label}',
  race_tied: '§ {epoch} {label} {other}', race_open: '§ {epoch}', race_unstable: '§ {label} {limit}',
  race_hovering: '§ {label}', run_learning: §, run_converged: '§ {epoch}', run_unfinished: §, run_hovering: §,
  run_diverged: §, run_diverging: §, epoch: §, passes: §, rate: §, rate_note: '§ {rate}', limit_note: '§
    {limit} {rate}', progress: '§ {epoch} {loss} {name}', mse: §, half_mse: §, mse_axis: §, half_mse_axis: §,
  log_axis: '§ {label}', best: '§ {loss}', exact: §, best_fit: §, first_guess: §, off_chart: §, predicted: §,
  perfect: §, intercept: '§ {b0}', slope: '§ {b1}', slope_of: '§ {feature}', distance: §, level: §,
  weight_of: '§ {feature}', round: '§ {rate}', narrow: '§ {rate} {ratio}'}
---
scene: intervals
title: Sure of the line, unsure of the next point
data:
  source: Made-up data
  n: 600
  columns: {temperature: 'uniform(20, 48)', power: '1.8 * temperature + 15 + normal(0, 9)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
level: 0.95
text: {title: §, start: '§ {rows}', growing: §, end: '§ {confidence} {prediction} {rows}', exact: §,
  confidence_band: '§ {level}', prediction_band: '§ {level}', confidence: '§ {x}', prediction: '§
    {x}', rows: §, rows_axis: §, margin: '§ {x}'}
---
scene: diagnostics
title: Can this model be trusted?
data:
  source: Made-up data
  n: 500
  columns: {temperature: 'uniform(22, 46)', irradiance: 'uniform(200, 1000)', cloud: 'uniform(0, 80)',
    power: 'max(0, 0.08 * irradiance - 0.15 * (temperature - 30) ** 2 - 0.25 * cloud + 50 + normal(0,
      4))'}
  x: [temperature, irradiance, cloud]
  y: power
  labels: {temperature: Temperature (°C), irradiance: Irradiance (W/m²), cloud: Cloud cover (%), power: Power
      (MW)}
test_fraction: 0.2
text: {title: §, held_out: '§ {findings} {rows}', trained_on: '§ {findings} {rows}', clean: §, exact: §,
  too_few: §, found_linearity: '§ {feature}', found_constant_variance: §, found_normality: §, found_heavy_tails: §,
  found_influence: §, and: '§ {first} {second}', linearity: '§ {p}', linearity_passed: §, linearity_failed: §,
  feature: '§ {feature} {p}', feature_passed: §, feature_failed: §, constant_variance: '§ {p}', constant_variance_passed: §,
  constant_variance_failed: §, normality: '§ {p}', normality_passed: §, normality_failed: §, influence: '§
    {distance}', influence_passed: §, influence_failed: '§ {count}', untested: §, cook: '§ {distance}',
  actual: '§ {label}', predicted: §, fitted: §, residual: §, standardized: §, root: §, quantile: §,
  leverage: §, perfect: §, spread: §, band: '§ {level}', mae: §, rmse: §, r2: §, adjusted_r2: §}
---
scene: outliers
title: What an outlier does to a line
data:
  source: Made-up data
  n: 20
  columns: {temperature: 'uniform(20, 48)', power: '1.8 * temperature + 15 + normal(0, 5)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
dragged: auto
text: {title: §, start: §, dragging: §, sliding: §, in_y: §, with_leverage: §, mse_more: '§ {mae}
    {mse} {where}', alike: '§ {mae} {mse} {where}', mse_line: §, mae_line: §, before: §, moved: §,
  slope: '§ {line}', mse: §, mae: §}
---
scene: anscombe
title: Four data sets, one line
data:
  source: 'Data: Anscombe (1973)'
  columns:
    set: [I, I, I, I, I, I, I, I, I, I, I, II, II, II, II, II, II, II, II, II, II, II, III, III, III,
      III, III, III, III, III, III, III, III, IV, IV, IV, IV, IV, IV, IV, IV, IV, IV, IV]
    x: [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5, 10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5, 10, 8, 13, 9,
      11, 14, 6, 4, 12, 7, 5, 8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8]
    y: [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68, 9.14, 8.14, 8.74, 8.77,
      9.26, 8.1, 6.13, 3.1, 9.13, 7.26, 4.74, 7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15,
      6.42, 5.73, 6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]
  x: x
  y: y
group: set
text: {title: §, sound: '§ {name}', curved: '§ {name}', outlier: '§ {name}', leverage: '§ {name}',
  untested: '§ {name}', same: §, different: §, set: §, r2: §, mean_x: §, mean_y: §, residual: §}
---
scene: adjusted_r2
title: R² rewards useless features
seed: 31
data:
  source: Made-up data
  n: 40
  columns: {temperature: 'uniform(20, 48)', power: '1.8 * temperature + 15 + normal(0, 12)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
useless: auto
text: {title: §, start: '§ {held_out} {r2}', joining: §, end_worse: '§ {adjusted} {held_out} {r2}
    {r2_start}', end_same: '§ {adjusted} {held_out} {r2} {r2_start}', end_lucky: '§ {adjusted} {held_out}
    {r2} {r2_start}', useless: §, score: §, r2: §, adjusted_r2: §, held_out_r2: §, actual: '§ {label}',
  predicted: §, fitted: §, held_out: §}
---
scene: multicollinearity
title: Twin features make coefficients unreliable
data:
  source: Made-up data
  n: 80
  columns: {sq ft: 'uniform(600, 3000)', sq m: '0.0929 * `sq ft` + normal(0, 3)', age: 'uniform(0,
      50)', price: '0.12 * `sq ft` - 1.5 * age + 120 + normal(0, 30)'}
  x: [sq ft, sq m, age]
  y: price
  labels: {price: Price (thousands)}
vif_limit: 5
text: {title: §, twins: '§ {first} {r} {second} {vif}', exact: §, swinging: '§ {feature} {swing} {wobble}',
  settled: '§ {before} {dropped} {feature} {swing}', apart: '§ {limit}', correlation: §, vif: §, vif_note: '§
    {limit}', vif_axis: §, correlation_note: §, coefficient_note: §, prediction_note: §, dropping: '§
    {dropped}', coefficients: §, coefficient_axis: §, predictions: §, predicted: §, dropped: §, resample: §,
  largest_vif: §, r2: §}
---
scene: polynomial_extremes
title: How flexible should the model be?
data:
  source: Made-up data
  n: 100
  columns: {temperature: 'uniform(20, 48)', power: '85 - 0.12 * (temperature - 35) ** 2 + normal(0,
      3)'}
  x: temperature
  y: power
  labels: {temperature: Ambient temperature (°C), power: Power output (MW)}
degrees: [1, 2, 10]
train_size: {start: 15, end: auto}
text: {title: §, narration: '§ {seen} {unseen}', tamed: '§ {seen} {tamed}', still_stiff: '§ {stiff}
    {verdict}', seen: §, unseen: §, underfits: '§ {degree}', fits: '§ {degree}', overfits: '§ {degree}',
  train: §, test: §, summary: '§ {seen} {verdicts}'}
---
scene: degree_sweep
title: Choosing the degree on unseen data
seed: 10
data:
  source: Made-up data
  n: 36
  columns: {hour: 'uniform(6, 18)', power: '50 + 25 * sin((hour - 6) * pi / 6) + normal(0, 7)'}
  x: hour
  y: power
  labels: {hour: Hour of the day, power: Site demand (kW)}
degrees: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
validation: holdout
text: {title: §, before: '§ {best} {degree}', after: '§ {best} {degree}', chosen: '§ {degree}', degree: §,
  method: §, holdout: '§ {rows}', k_fold: '§ {folds}', leave_one_out: §, train: §, validation: §,
  error_axis: §, log_axis: '§ {label}', best: §, near: §, returning: §, seen: §, unseen: §}
---
scene: bias_variance
title: The bias–variance trade-off
data:
  source: Made-up data
  n: 16
  columns: {hour: 'linspace(6, 18)', power: '50 + 25 * sin((hour - 6) * pi / 6) + normal(0, 10)'}
  x: hour
  y: power
  labels: {hour: Hour of the day, power: Site demand (kW)}
degrees: [1, 3, 10]
samples: 30
text: {title: §, start: '§ {rows}', piling: §, resampling: §, end: '§ {degree} {parts} {samples} {total}',
  degree: '§ {degree}', fits: §, average: §, truth: §, bias: §, bias_and_noise: §, variance: §, noise: §,
  expected: §, error_axis: §, samples: §}
---
scene: regularization
title: Ridge calms a wild polynomial
seed: 21
data:
  source: Made-up data
  n: 40
  columns: {hour: 'uniform(6, 18)', power: '50 + 25 * sin((hour - 6) * pi / 6) + normal(0, 7)'}
  x: hour
  y: power
  labels: {hour: Hour of the day, power: Site demand (kW)}
penalty: ridge
test_fraction: 0.55
text: {title: §, before: §, after: §, chosen: '§ {error} {strength} {unpenalized}', unhelpful: '§
    {error} {unpenalized}', chosen_sparse: '§ {count} {strength} {zeros}', chosen_named: '§ {names}
    {strength}', ridge: §, lasso: §, strength_axis: §, coefficient: §, nonzero: §, size: §, count: '§
    {count} {total}', budget: §, contour: §, train: §, validation: §, error_axis: §, log_axis: '§
    {label}', best: §, near: §, returning: §, seen: §, unseen: §}
---
scene: model_comparison
title: Does a fancier model predict better?
data:
  source: Made-up data
  n: 500
  columns: {temperature: 'uniform(22, 46)', irradiance: 'uniform(200, 1000)', cloud: 'uniform(0, 80)',
    power: 'max(0, 0.08 * irradiance - 0.15 * (temperature - 30) ** 2 - 0.25 * cloud + 50 + normal(0,
      4))'}
  x: [temperature, irradiance, cloud]
  y: power
  labels: {temperature: Temperature (°C), irradiance: Irradiance (W/m²), cloud: Cloud cover (%), power: Power
      (MW)}
test_fraction: 0.2
models: [line, tree, forest, squared]
depth: 5
trees: 100
text: {title: §, winner: '§ {model} {other} {rmse} {rows} {second}', tie: '§ {model} {other} {rmse}
    {rows}', line: §, tree: §, forest: §, squared: '§ {feature}', rmse: §, r2: §, lower: §, higher: §,
  curved: §, straight: §, untested: §, averaged: §}
