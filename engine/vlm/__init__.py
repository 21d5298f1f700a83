"""Asking a vision-language model about a figure or a molecule. Only `local` and `loading` import torch."""
