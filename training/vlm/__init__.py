"""Training data for a vision-language model, and fine-tuning one on it."""
