"""The networks and the saved model."""
