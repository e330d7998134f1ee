"""One resumable training loop for every transformer."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import torch

from whowrote import checkpoints
from whowrote.atomic import replacing
from whowrote.progress import track

_SAVE_SECONDS = 120
_DECAY_SHARE = 0.5


def device() -> torch.device:
    """Return the GPU if there is one."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16() -> bool:
    """Tell whether the device computes in bfloat16 natively."""
    if device().type == "cpu":
        return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def reduced_precision() -> AbstractContextManager[Any]:
    """Compute in bfloat16 inside this block, where the hardware has it."""
    return torch.autocast(device().type, torch.bfloat16, enabled=has_bfloat16())


def finetune(
    network: torch.nn.Module,
    loss_at: Callable[[int], torch.Tensor],
    *,
    steps: int,
    rate: float,
    weight_decay: float = 0.01,
    job: object,
    description: str = "Fine-tuning",
) -> None:
    """Train the parameters that require gradients, with AdamW.

    `loss_at(step)` must pick its examples from the step's number alone, so that a resumed run
    sees what an unbroken one would. `job` describes the data and settings, to name the
    checkpoint. The rate warms up, holds, and falls to zero over the second half.
    """
    network.to(device()).train()
    trained = {name: value for name, value in network.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), rate, weight_decay=weight_decay, fused=True)
    checkpoint, done = checkpoints.path_for(job), 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device(), weights_only=True)
        network.load_state_dict(saved["network"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    warm_up, saved_at = min(60, steps // 10) + 1, time.monotonic()
    for step in track(range(done, steps), description):
        share = min(1, (step + 1) / warm_up, (steps - step) / (_DECAY_SHARE * steps))
        optimizer.param_groups[0]["lr"] = rate * share
        torch.manual_seed(step)
        with reduced_precision():
            loss = loss_at(step)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if checkpoint and (time.monotonic() - saved_at > _SAVE_SECONDS or step + 1 == steps):
            state = {"network": trained, "optimizer": optimizer.state_dict(), "done": step + 1}
            with replacing(checkpoint) as draft:
                torch.save(state, draft)
            saved_at = time.monotonic()
    network.eval()
