# Those who are extreme on one test are, on average, less so on the next.
scene: correlation
title: Regression to the mean
seed: 10
data:
  source: Made-up data
  n: 100
  columns:
    skill: normal(60, 8)
    midterm: skill + normal(0, 8)
    final: skill + normal(0, 8)
  x: midterm
  y: final
  labels: {midterm: Midterm, final: Final}
telling: regression_to_the_mean
beats:
  data: {say: "[Each dot](data) is one student, whose skill is the same in both exams."}
  result: {say: "Skill stayed the same, but luck did not repeat: regression to the mean."}
