"""The settings of a fine-tuning run, and the published ones."""

from dataclasses import dataclass

from rxnlens.engine.vlm.options import DEFAULT_MODEL

SCHEMES = 2000  # that are drawn, unless told otherwise
QUICK = 4  # examples, and steps, of a run that only checks that everything works


@dataclass(frozen=True)
class Recipe:
    """Always AdamW, with a cosine schedule."""

    model: str = DEFAULT_MODEL
    lora: int = 16  # the adapters' rank; 0 trains every weight
    rate: float = 2e-4
    warm_up: float = 0.05  # as a share of the steps
    batch: int = 16  # over all devices
    micro_batch: int = 1  # at once on one device
    epochs: int = 3
    steps: int | None = None  # stop after this many instead
    zero: bool = False  # with several GPUs, share the optimiser's state and the gradients (DeepSpeed ZeRO-2)
    four_bit: bool = False  # keep the frozen weights in 4 bits (QLoRA)


PRESETS = {
    "default": Recipe(),
    "rxncaption": Recipe("Qwen/Qwen2.5-VL-7B-Instruct", lora=0, rate=1e-5, batch=128, epochs=10, zero=True),
    "mol-vl-2b": Recipe("Qwen/Qwen2-VL-2B-Instruct", lora=0, rate=1e-5, warm_up=0.1, epochs=50),
    "mol-vl-7b": Recipe("Qwen/Qwen2-VL-7B-Instruct", lora=0, rate=1e-5, warm_up=0.1, epochs=50, zero=True),
}
