"""Colours, icons, pictures of molecules and small shared widgets."""
