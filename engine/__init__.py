"""From a file to its reactions: the document model and every step that fills it."""

import os

# ONNX Runtime's official builds report to Microsoft unless this is set before the library loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# RDKit's newer ring finder lists all 2ⁿ ways round a hoop of benzene rings, and writing such a molecule then hangs.
os.environ.setdefault("RDK_USE_LEGACY_RING_FINDING", "1")
