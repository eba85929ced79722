# Each row of the table weighs an estimate against its standard error.
scene: fit
title: Reading a table of coefficients
seed: 9
data:
  source: Made-up data
  n: 60
  columns:
    area: uniform(30, 110)
    floor: randint(0, 7)
    balcony: where(uniform(0, 1) < 0.5, "Yes", "No")
    rent: 250 + 9 * area + where(balcony == "Yes", 160, 0) + normal(0, 70)
  labels: {area: Area (m²), rent: Rent (€), balcony: Balcony}
model: rent ~ area + balcony + floor
panels: [fit, table]
beats:
  data: {say: "[Each dot](data) is one flat."}
