"""Tracing arrows from tail to head."""
