"""From recordings to the tensors that networks see."""
