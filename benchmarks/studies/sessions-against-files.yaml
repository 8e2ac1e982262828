seeds: 5
configurations:
  files: {select.training_set: autotuab}
  sessions as bags: {select.training_set: autotuab, train.session_bag: 4}
