# When the errors fan out, the residual plot shows it before any score does.
scene: diagnostics
text:
  title: Do the errors have an even spread?
data:
  source: Made-up data         # set at a solar park in Bhadla, Rajasthan
  n: 200
  columns:
    irradiance: uniform(100, 1000)
    power: 0.1 * irradiance + 5 + normal(0, 0.014 * irradiance)   # the noise grows with x
  x: irradiance
  y: power
  labels: {irradiance: Irradiance (W/m²), power: Power (MW)}
panels: [actual_vs_predicted, residuals_by_feature]   # scale_location is another view of it
