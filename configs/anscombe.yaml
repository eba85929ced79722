# Very different data can share one line and one R², so always plot the residuals.
scene: anscombe
title: Four data sets, one line
data:
  # F. J. Anscombe, "Graphs in Statistical Analysis", The American Statistician 27(1), 1973.
  source: "Data: Anscombe (1973)"
  columns:
    set: [I, I, I, I, I, I, I, I, I, I, I, II, II, II, II, II, II, II, II, II, II, II,
          III, III, III, III, III, III, III, III, III, III, III,
          IV, IV, IV, IV, IV, IV, IV, IV, IV, IV, IV]
    x: [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5,
        10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5,
        10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5,
        8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8]
    y: [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68,
        9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74,
        7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73,
        6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]
  x: x
  y: y
group: set
