# Half-size batches of half-length crops, so that the dense runs fit on a laptop.
seeds: 5
folds: 4
configurations:
  dense, 120 steps: {train: {dense: true, epochs: 4, min_steps: 120, batch_size: 32, crop_seconds: 30}}
  strided, 120 steps: {train: {epochs: 4, min_steps: 120, batch_size: 32, crop_seconds: 30}}
  strided, 360 steps: {train: {epochs: 4, min_steps: 360, batch_size: 32, crop_seconds: 30}}
