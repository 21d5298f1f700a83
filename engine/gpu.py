"""Asking NVIDIA's driver whether there is a GPU, which is quick and quiet where trying CUDA is neither."""

import ctypes
import os
import sys
from functools import cache
from importlib.metadata import distributions
from typing import NamedTuple

import onnxruntime

CUDA = "CUDAExecutionProvider"
INSTALL = 'pip uninstall -y onnxruntime && pip install --force-reinstall "onnxruntime-gpu[cuda,cudnn]"'
_NO_DEVICE = 100  # the driver's CUDA_ERROR_NO_DEVICE


class Driver(NamedTuple):
    cuda: int  # the newest major version that it runs
    error: int  # from starting it; 0 for none


@cache
def driver() -> Driver | None:
    try:
        library = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    version = ctypes.c_int()
    library.cuDriverGetVersion(ctypes.byref(version))
    return Driver(version.value // 1000, library.cuInit(0))


def is_worth_trying() -> bool:
    return CUDA in onnxruntime.get_available_providers() and (found := driver()) is not None and not found.error


def why_unused() -> str:
    """Why CUDA did not start, and what to do about it."""
    if sys.platform == "darwin":
        return "only NVIDIA GPUs are used, and macOS has no driver for them"
    if not (found := driver()):
        return "there is no NVIDIA driver, and only NVIDIA GPUs are used"
    if found.error == _NO_DEVICE:
        hidden = "CUDA_VISIBLE_DEVICES" in os.environ
        return "NVIDIA's driver finds no GPU" + "; CUDA_VISIBLE_DEVICES may be hiding it" * hidden
    if found.error:
        return f"NVIDIA's driver does not start (error {found.error}); if it was just updated, restart the computer"
    if getattr(sys, "frozen", False):
        return "the bundle runs on the CPU alone; install rxnlens with pip to use the GPU"
    if CUDA not in onnxruntime.get_available_providers():
        overwritten = any(distributions(name="onnxruntime-gpu"))
        cause = "onnxruntime has overwritten onnxruntime-gpu" if overwritten else "this ONNX Runtime has no CUDA"
        return f"{cause}; run: {INSTALL}"
    if found.cuda < (needed := int(onnxruntime.cuda_version.split(".")[0])):
        return f"NVIDIA's driver runs CUDA {found.cuda} and this ONNX Runtime needs {needed}; update the driver"
    return f"the GPU is full or too old, or CUDA's libraries are missing; for those, run: {INSTALL}"
