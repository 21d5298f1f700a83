"""The training loop that every network shares: optimiser, schedule, mixed precision, progress and checkpoints."""

import copy
import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import cv2
import torch
from torch import nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from tqdm import tqdm

from rxnlens.engine.errors import WeightsError
from rxnlens.export.atomic import replacing
from rxnlens.training import cluster

Batch = dict[str, torch.Tensor]
Batches = Callable[[random.Random], Iterator[Batch]]
Losses = Callable[[Any, Batch], dict[str, torch.Tensor]]
Optimiser = Callable[[nn.Module], torch.optim.Optimizer]
WARM_UP_STEPS = 100
CHECKPOINT_SECONDS = 120
LOG_SECONDS = 2
BAR = "{l_bar}{bar:10}| {elapsed}<{remaining}{postfix}"


@dataclass(frozen=True)
class Settings:
    """What `rxnlens train` was asked for."""

    out: Path  # the folder for checkpoints and ONNX files
    minutes: float = 60.0
    steps: int | None = None  # stop after this many instead, however long they take
    preset: str = "default"
    seed: int = 0
    rate: float | None = None  # the peak learning rate, where it is not the preset's
    cooling: float = 0.5  # the last share of the run, in which the rate falls to nothing
    start: Path | None = None  # a folder of ONNX files to go on from, where `out` has no checkpoint
    molecules: Path | None = None
    layouts: Path | None = None
    pictures: tuple[Path, ...] = ()  # folders or tar files of real drawings, each with its molecule
    boxed: tuple[Path, ...] = ()  # folders of real figures, each with its molecules' boxes
    workers: int = 0  # processes that draw; with none, the training process draws
    threads: int = 1

    def share(self, part: float) -> "Settings":
        """The same, for a stage that gets `part` of the time or steps."""
        return replace(self, minutes=self.minutes * part, steps=self.steps and max(1, round(self.steps * part)))


class _Stream(IterableDataset):
    def __init__(self, batches: Batches, seed: str) -> None:
        self.batches, self.seed = batches, seed

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(1)
        worker = get_worker_info()
        return self.batches(random.Random(f"{self.seed}/{worker.id if worker else 0}"))


class _Optimiser:
    """Muon for the hidden weight matrices, which it trains in far fewer steps, and AdamW for the rest."""

    def __init__(self, model: nn.Module, instead: Optimiser | None) -> None:
        trained = [] if instead else [p for p in model.parameters() if p.requires_grad]
        self.matrices = [p for p in trained if p.ndim in (2, 4) and min(p.shape[0], p[0].numel()) >= 24]
        # Muon takes only two dimensions, so it is given flat views of the convolutions' own memory.
        self.views = [nn.Parameter(self._flat(p.data)) for p in self.matrices]
        rest = [p for p in trained if all(p is not matrix for matrix in self.matrices)]
        self.parts = [
            instead(model) if instead else torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        ]
        if self.views:
            self.parts.append(torch.optim.Muon(self.views, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"))

    @staticmethod
    def _flat(tensor: torch.Tensor) -> torch.Tensor:
        return tensor.permute(0, 2, 3, 1).view(len(tensor), -1) if tensor.ndim == 4 else tensor

    def step(self, rate: float) -> None:
        for view, matrix in zip(self.views, self.matrices, strict=True):
            view.grad = None if matrix.grad is None else self._flat(matrix.grad)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate
            part.step()


def learning_rate(peak: float, step: int, progress: float, cooling: float) -> float:
    return peak * min(1.0, step / WARM_UP_STEPS) * min(1.0, max(0.01, (1 - progress) / max(cooling, 1e-6)))


class _Run:
    """A model in training, with its optimiser and its checkpoint."""

    def __init__(self, model: nn.Module, path: Path, steps: int, optimiser: Optimiser | None) -> None:
        self.device = cluster.join()
        self.model = model.to(self.device, memory_format=torch.channels_last).train()
        # What gets exported is a running average of the weights, which reads better than any one step's.
        self.average = copy.deepcopy(model).eval()
        self.optimiser = _Optimiser(model, optimiser)
        self.path, self.steps = path, steps
        is_cuda = self.device.type == "cuda"
        # Emulated bfloat16 is slower than float32.
        self.halved = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if is_cuda
            else torch.cpu._is_avx512_bf16_supported()
        )
        if path.exists():
            self._load()

    def _load(self) -> None:
        try:
            saved = torch.load(self.path, map_location=self.device, weights_only=True)
            self.model.load_state_dict(saved["model"])
        except (RuntimeError, KeyError, EOFError, UnpicklingError) as error:
            raise WeightsError(f"{self.path}: damaged, or of another preset; remove it or use another --out") from error
        self.average.load_state_dict(saved["average"])
        for part, state in zip(self.optimiser.parts, saved["optimiser"], strict=True):
            part.load_state_dict(state)
        self.steps = saved["step"]

    def save(self) -> None:
        if cluster.rank():
            return
        state = {"model": self.model.state_dict(), "average": self.average.state_dict(), "step": self.steps}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as draft:
            torch.save(state | {"optimiser": [part.state_dict() for part in self.optimiser.parts]}, draft)

    def log(self, **entry: object) -> None:
        """Adds a line to `progress.jsonl`, for programs that follow the run."""
        if not cluster.rank():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.with_name("progress.jsonl").open("a", encoding="utf-8") as file:
                print(json.dumps({"network": self.path.stem, "step": self.steps, **entry}), file=file)

    def learn(self, losses: Losses, batch: Batch, rate: float) -> dict[str, float]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.halved):
            terms = losses(self.model, {key: value.to(self.device, non_blocking=True) for key, value in batch.items()})
        self.model.zero_grad()
        torch.stack([term.float() for term in terms.values()]).sum().backward()
        cluster.average_gradients(self.model)
        if nn.utils.clip_grad_norm_(self.model.parameters(), 5.0).isfinite():
            self.optimiser.step(rate)
        self.steps += 1
        if self.steps % 4 == 0:
            for kept, new in zip(self.average.state_dict().values(), self.model.state_dict().values(), strict=True):
                if kept.is_floating_point():
                    kept.lerp_(new, max(0.02, 16 / (16 + self.steps)))
        return {key: term.item() for key, term in terms.items()}


def fit(
    name: str,
    model: nn.Module,
    batches: Batches,
    losses: Losses,
    settings: Settings,
    *,
    rate: float,
    trained_steps: int = 0,
    optimiser: Optimiser | None = None,
) -> tuple[Any, int]:
    """Trains `model`, going on from `out/name.pt` if that exists. Returns the averaged model and its count of steps.

    `batches` is an endless source, `losses` gives the named terms to add up, and `trained_steps` is how many steps the
    weights that `model` comes with have had. `optimiser` replaces Muon and AdamW.
    """
    torch.set_num_threads(settings.threads)
    run = _Run(model, settings.out / f"{name}.pt", trained_steps, optimiser)
    # The step is in the seed so that a resumed run does not draw the same pictures again.
    stream = _Stream(batches, f"{settings.seed}/{run.steps}/{cluster.rank()}")
    began = saved_at = logged_at = time.monotonic()
    smooth: dict[str, float] = {}
    progress = 0.0
    bar = tqdm(total=100, desc=name, mininterval=5, bar_format=BAR, disable=bool(cluster.rank()))
    loader = DataLoader(stream, batch_size=None, num_workers=settings.workers, pin_memory=run.device.type == "cuda")
    try:
        for step, batch in enumerate(loader, 1):
            terms = run.learn(losses, batch, learning_rate(settings.rate or rate, step, progress, settings.cooling))
            for key, term in terms.items():
                smooth[key] = smooth.get(key, 0.0) + (term - smooth.get(key, 0.0)) * max(0.01, 1 / step)
            now = time.monotonic()
            elapsed = cluster.leaders(now - began, run.device)
            progress = step / settings.steps if settings.steps else elapsed / (60 * settings.minutes)
            bar.set_postfix_str(f"step {run.steps} " + " ".join(f"{k} {v:.4f}" for k, v in smooth.items()), False)
            bar.update(min(progress, 1) * 100 - bar.n)
            if progress >= 1 or now - logged_at > LOG_SECONDS:
                run.log(minutes=settings.minutes, done=min(progress, 1), loss=sum(smooth.values()))
                logged_at = now
            if progress >= 1:
                break
            if now - saved_at > CHECKPOINT_SECONDS:
                run.save()
                saved_at = now
    finally:
        bar.close()
        run.save()
    return run.average.cpu(), run.steps
