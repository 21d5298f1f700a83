"""Fine-tuning with transformers' Trainer, in full or with LoRA. Under torchrun it uses every GPU."""

import json
import math
import os
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm import hub, loading
from rxnlens.engine.vlm.options import CARD
from rxnlens.training.vlm.examples import Example
from rxnlens.training.vlm.recipes import Recipe

IGNORED = -100  # the label of a token that is not learnt
_ZERO_2 = {
    "zero_optimization": {"stage": 2},
    "bf16": {"enabled": "auto"},
    "gradient_clipping": "auto",
    "gradient_accumulation_steps": "auto",
    "train_micro_batch_size_per_gpu": "auto",
    "train_batch_size": "auto",
}


def batch_of(processor: Any, end: int, examples: Sequence[Example]) -> dict[str, Any]:
    """The prompt's tokens are exactly those that the parser will send, and only the answer's are learnt."""
    prompts = [loading.chat(processor, example.prompt) for example in examples]
    # Some templates put a space before an answer, but an answer held to a schema cannot start with one.
    answers = [[*processor.tokenizer.encode(each.answer, add_special_tokens=False), end] for each in examples]
    pictures = [Image.open(example.picture).convert("RGB") for example in examples]
    batch = dict(loading.encode(processor, prompts, pictures, "right"))
    lengths, width = batch["attention_mask"].sum(dim=1).tolist(), batch["input_ids"].shape[1]
    spare = max(length + len(answer) for length, answer in zip(lengths, answers, strict=True)) - width
    for name, values in batch.items():
        if name.endswith("_ids") or name == "attention_mask":
            batch[name] = torch.nn.functional.pad(values, (0, spare), value=end if name == "input_ids" else 0)
    batch["labels"] = torch.full_like(batch["input_ids"], IGNORED)
    for row, (length, answer) in enumerate(zip(lengths, answers, strict=True)):
        place = row, slice(length, length + len(answer))
        batch["input_ids"][place] = batch["labels"][place] = torch.tensor(answer)
        batch["attention_mask"][place] = 1
    # Scores over Qwen's vocabulary for every token of a picture would take gigabytes, and none of them is learnt.
    kept = width + spare - min(lengths) + 1
    return batch | {"labels": batch["labels"][:, -kept:], "logits_to_keep": kept}


@hub.offline()
def fine_tune(examples: Sequence[Example], recipe: Recipe, out: Path, card: dict[str, Any], seed: int) -> Path:
    """Goes on from the last checkpoint under `out`, if there is one. Returns the folder of the finished model."""
    transformers.set_seed(seed)
    device = loading.device_of("auto")
    arguments = _arguments(recipe, out / "checkpoints", device, len(examples), seed)
    frozen = torch.bfloat16 if arguments.bf16 else torch.float32
    # Steps of 1e-5 vanish in bfloat16 weights, so trained ones stay float32. DeepSpeed keeps its own float32 copy.
    dtype = frozen if recipe.lora or arguments.deepspeed else torch.float32
    place = {"": arguments.local_process_index} if recipe.four_bit else None
    model, processor = loading.load(recipe.model, device, dtype, four_bit=recipe.four_bit, device_map=place)
    ends = loading.end_tokens(model, processor)
    if recipe.lora:
        model = _with_adapters(model, recipe)
    collate = partial(batch_of, processor, ends[0])
    trainer = transformers.Trainer(model, arguments, data_collator=collate, train_dataset=list(examples))
    try:
        trainer.train(resume_from_checkpoint=_last_checkpoint(out / "checkpoints"))
    except (RuntimeError, MemoryError) as error:
        if loading.is_out_of_memory(error):
            raise RxnlensError("out of memory: try --lora 16, --four-bit, or fewer --max-pixels") from error
        raise
    folder = out / "model"
    if trainer.is_world_process_zero():
        model = _merged(model, recipe, out / "adapter", frozen) if recipe.lora else model
        model.generation_config.eos_token_id = ends
        model.save_pretrained(folder)
        if all(loading.fits_one_tile(processor, Image.open(example.picture)) for example in examples):
            processor.image_processor.do_image_splitting = False  # so that a server shows it pictures as we did
        processor.save_pretrained(folder)
        (folder / CARD).write_text(json.dumps(card | {"base": recipe.model}, indent=1))
    return folder


def _last_checkpoint(folder: Path) -> str | None:
    """The trainer's state is written last, so a checkpoint that a kill cut short has none."""
    whole = (str(state.parent) for state in folder.glob("checkpoint-*/trainer_state.json"))
    return max(whole, key=lambda name: int(name.rpartition("-")[2]), default=None)


def _arguments(recipe: Recipe, folder: Path, device: str, count: int, seed: int) -> Any:
    processes = int(os.environ.get("WORLD_SIZE", "1"))
    is_shared = recipe.zero and processes > 1 and device == "cuda"
    if is_shared and not find_spec("deepspeed"):
        raise RxnlensError("this preset uses ZeRO-2 on several GPUs: pip install deepspeed")
    if device == "cuda" and processes == 1 and torch.cuda.device_count() > 1:
        raise RxnlensError("there are several GPUs: start with torchrun, or choose one with CUDA_VISIBLE_DEVICES")
    micro_batch = min(recipe.micro_batch, recipe.batch)
    steps = recipe.steps or recipe.epochs * math.ceil(count / recipe.batch)
    folder.mkdir(parents=True, exist_ok=True)
    return transformers.TrainingArguments(
        str(folder),
        max_steps=steps,
        learning_rate=recipe.rate,
        lr_scheduler_type="cosine",
        warmup_steps=round(recipe.warm_up * steps),
        per_device_train_batch_size=micro_batch,
        gradient_accumulation_steps=max(recipe.batch // (micro_batch * processes), 1),
        bf16=loading.has_bfloat16(device) and device != "mps",
        use_cpu=device == "cpu",
        activation_checkpointing=device == "cuda",
        dataloader_num_workers=2 if device == "cuda" else 0,
        deepspeed=_ZERO_2 if is_shared else None,
        logging_steps=max(steps // 20, 1),
        save_steps=min(max(steps // 10, 20), 200),
        save_total_limit=2,
        remove_unused_columns=False,
        report_to="none",
        seed=seed,
    )


def _with_adapters(model: Any, recipe: Recipe) -> Any:
    """On the language model only, so that no gradient has to pass through the picture's encoder."""
    import peft

    if recipe.four_bit:
        model = peft.prepare_model_for_kbit_training(model, use_gradient_checkpointing=False)
    inside = set(model.get_decoder().modules())
    targets = [name for name, part in model.named_modules() if part in inside and isinstance(part, torch.nn.Linear)]
    return peft.get_peft_model(
        model, peft.LoraConfig(r=recipe.lora, lora_alpha=2 * recipe.lora, target_modules=targets)
    )


def _merged(model: Any, recipe: Recipe, adapter: Path, dtype: torch.dtype) -> Any:
    """A plain model, which any server can load."""
    import peft

    model.save_pretrained(adapter)
    if recipe.four_bit:  # rounding to 4 bits would undo much of what was learnt
        base, _ = loading.load(recipe.model, "cpu", dtype, four_bit=False, device_map="cpu")
        model = peft.PeftModel.from_pretrained(base, adapter)
    return model.merge_and_unload()
