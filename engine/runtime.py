"""Loading and running the ONNX networks."""

import json
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from rxnlens.engine import gpu
from rxnlens.engine.errors import RxnlensError, WeightsError

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
CPU, CUDA = "CPUExecutionProvider", gpu.CUDA

# For a program that loaded ONNX Runtime before us, too early for the setting in this package's `__init__`.
onnxruntime.disable_telemetry_events()


@cache
def _load_cuda_libraries() -> None:
    """Those that pip installed are on no search path. It reports on standard output, where our results go."""
    with redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()


def int8_copy(path: Path) -> Path:
    return path.with_suffix(".int8.onnx")


@dataclass(frozen=True)
class Runtime:
    """Where the networks come from and where they run."""

    weights: Path | None = None  # a folder whose files replace the shipped ones of the same name
    device: str = "auto"  # "auto", "cpu" or "cuda"
    threads: int = 1

    def providers(self) -> list[str]:
        if self.device == "cpu" or not gpu.is_worth_trying():
            return [CPU]
        _load_cuda_libraries()
        return [CUDA, CPU]

    def provider_in_use(self) -> str:
        """CUDA may be installed and still not start, which only loading a network shows."""
        return self.load("scale").provider

    def load(self, name: str) -> "Network":
        if self.weights and not self.weights.is_dir():
            raise WeightsError(f"{self.weights}: no such folder of weights")
        own = self.weights and self.weights / f"{name}.onnx"
        path = own if own and own.exists() else SHIPPED_WEIGHTS / f"{name}.onnx"
        # CUDA has no kernels for the 8-bit operators.
        return Network(int8_copy(path) if self.providers() == [CPU] and int8_copy(path).exists() else path, self)


class Network:
    def __init__(self, path: Path, runtime: Runtime) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = runtime.threads
        options.log_severity_level = 3
        # Every picture has another size, so planned and pooled memory would only pile up.
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = False
        # By default cuDNN would time all its algorithms anew for each size.
        tuning = {CUDA: {"cudnn_conv_algo_search": "HEURISTIC"}, CPU: {}}
        providers = [(name, tuning[name]) for name in runtime.providers()]
        try:
            with redirect_stdout(sys.stderr) if len(providers) > 1 else nullcontext():  # it prints why CUDA failed
                self._session = onnxruntime.InferenceSession(path, options, providers=providers)
        except Exception as error:  # ONNX Runtime's exceptions share no base class
            raise WeightsError(f"{path}: missing, or not an ONNX network") from error
        if runtime.device == "cuda" and self.provider != CUDA:
            raise RxnlensError(f"CUDA did not start: {gpu.why_unused()}")
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.path = path
        self.card: dict[str, Any] = json.loads(self._session.get_modelmeta().custom_metadata_map.get("rxnlens", "{}"))

    @property
    def provider(self) -> str:
        return self._session.get_providers()[0]

    def require(self, vocabulary: list[str]) -> "Network":
        """Refuses weights whose outputs mean something else than the caller expects."""
        if self.card.get("vocabulary") != vocabulary:
            raise WeightsError(f"{self.path}: trained with another vocabulary than this version of rxnlens reads")
        return self

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))
