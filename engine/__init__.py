"""From a file to its reactions: the document model and every step that fills it."""

import os

# ONNX Runtime's official builds report to Microsoft unless this is set before the library loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
