"""From a file to its reactions: the document model and every step that fills it."""

import os

# ONNX Runtime's official builds report to Microsoft unless this is set before the library loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# RDKit's newer ring finder lists every way round a hoop of benzene rings, 2ⁿ of them, and writing such a molecule hangs.
os.environ.setdefault("RDK_USE_LEGACY_RING_FINDING", "1")
