"""The agent loop, the choice of model, and the embedded model."""
