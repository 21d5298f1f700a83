"""The 8-bit copy of a convolutional network, which a CPU runs three times as fast."""

import logging
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

from rxnlens.engine.runtime import CPU, int8_copy
from rxnlens.training import cluster
from rxnlens.training.loop import Settings

CALIBRATION = 200  # examples; a run of a few steps takes fewer


class _Examples(CalibrationDataReader):
    def __init__(self, name: str, examples: Iterable[np.ndarray]) -> None:
        self._feeds = ({name: example} for example in examples)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def write_int8(path: Path, examples: Iterable[np.ndarray], settings: Settings) -> None:
    """Beside the ONNX file at `path`. `examples` are inputs like those it will meet, and set each layer's range."""
    if cluster.rank():
        return
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        folded, draft = Path(scratch, "folded.onnx"), Path(scratch, "int8.onnx")
        # Batch norms must be in their convolutions first. The basic level uses no operator of one machine's own.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded)
        name = onnxruntime.InferenceSession(path, options, providers=[CPU]).get_inputs()[0].name
        logging.disable(logging.WARNING)  # its advice on pre-processing, which was just done
        try:
            quantize_static(
                folded,
                draft,
                _Examples(name, islice(examples, min(CALIBRATION, 4 * (settings.steps or CALIBRATION)))),
                QuantFormat.QOperator,
                op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
                per_channel=True,
                reduce_range=True,  # with all eight bits in the weights, a CPU without VNNI overflows
                activation_type=QuantType.QUInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        draft.replace(int8_copy(path))
