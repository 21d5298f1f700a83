"""Training as one of several processes that torchrun started. Alone, all of this does nothing."""

import os
from datetime import timedelta

import torch
from torch import distributed, nn


def rank() -> int:
    return int(os.environ.get("RANK", "0"))


def join() -> torch.device:
    """This process's device."""
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(device)
    if int(os.environ.get("WORLD_SIZE", "1")) > 1 and not distributed.is_initialized():
        # The others wait for as long as the first takes over what it does alone, such as calibrating.
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=timedelta(hours=12))
    return device


def average_gradients(model: nn.Module) -> None:
    # Not DistributedDataParallel, which wants all the work in one `forward`: the losses call a network's parts.
    if not distributed.is_initialized():
        return
    trained = [p for p in model.parameters() if p.requires_grad]
    for parameter in trained:
        parameter.grad = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
    total = torch.cat([parameter.grad.flatten() for parameter in trained]) / distributed.get_world_size()
    distributed.all_reduce(total)
    for parameter, mean in zip(trained, total.split([p.numel() for p in trained]), strict=True):
        parameter.grad.copy_(mean.view_as(parameter))


def leaders(value: float, device: torch.device) -> float:
    """The first process's `value`, so that all follow one clock and stop at the same step."""
    if not distributed.is_initialized():
        return value
    shared = torch.tensor(value, dtype=torch.float64, device=device)
    distributed.broadcast(shared, 0)
    return shared.item()
