"""What the commands do beside the stages."""
