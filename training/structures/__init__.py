"""Training DoubleCheck."""
