# Your own spreadsheet needs only its file name.
scene: least_squares
title: Study time and exam marks
data:
  file: study_hours.csv        # two columns of numbers, so x and y can be left out
  source: Made-up data
  labels: {Hours of study: Study time (hours), Exam mark (%): Mark (%)}
beats:
  data: {say: "[Each dot](data) is one student."}
