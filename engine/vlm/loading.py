"""Loading a model with transformers, and putting questions into its tokens. Training uses the same."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from PIL import Image

from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm.hub import folder_of
from rxnlens.engine.vlm.options import require_extra

# Qwen's conversation format, for a checkpoint that comes without it, as Mol-VL does.
CHAT_ML = (
    "<|im_start|>system\nYou are a helpful assistant.<|im_end|>\n"
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    "{{ part.text if part.type == 'text' else '<|vision_start|><|image_pad|><|vision_end|>' }}"
    "{% endfor %}{% endif %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def device_of(wanted: str) -> str:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise RxnlensError("torch finds no CUDA device")
    if wanted != "auto":
        return wanted
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def has_bfloat16(device: str) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "mps" or torch.cpu._is_avx512_bf16_supported()


def load(name: str, device: str, dtype: torch.dtype, *, four_bit: bool, device_map: Any) -> tuple[Any, Any]:
    """The model and its processor. Nothing is downloaded, and no code that comes with a model is run."""
    if not (folder := folder_of(name)):
        raise RxnlensError(f"{name}: has not been downloaded")
    settings: dict[str, Any] = {"dtype": dtype, "device_map": device_map, "use_safetensors": True}
    if four_bit:
        if device != "cuda":
            raise RxnlensError("4-bit weights need a CUDA device")
        require_extra("bitsandbytes")
        settings["quantization_config"] = transformers.BitsAndBytesConfig(
            load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype, bnb_4bit_use_double_quant=True
        )
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        processor = transformers.AutoProcessor.from_pretrained(folder, trust_remote_code=False)
        model = transformers.AutoModelForImageTextToText.from_pretrained(folder, trust_remote_code=False, **settings)
    except Exception as error:  # each reader of a model's files has its own exceptions
        if is_out_of_memory(error):
            raise MemoryError from error
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        raise RxnlensError(f"{name}: not a vision-language model that transformers can load ({cause})") from error
    if not processor.chat_template:
        if "<|image_pad|>" not in processor.tokenizer.get_vocab():
            raise RxnlensError(f"{name}: has no chat template")
        processor.chat_template = CHAT_ML
    return model, processor


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception of its own for it."""
    said = str(error).lower()
    return (
        isinstance(error, MemoryError | torch.OutOfMemoryError) or "out of memory" in said or "allocate memory" in said
    )


def chat(processor: Any, prompt: str, answer: str | None = None) -> str:
    turns = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}]
    turns += [] if answer is None else [{"role": "assistant", "content": [{"type": "text", "text": answer}]}]
    return processor.apply_chat_template(turns, add_generation_prompt=answer is None, enable_thinking=False)


def fits_one_tile(processor: Any, picture: Image.Image) -> bool:
    """For SmolVLM, which would enlarge even a small picture to 17 tiles, and take that much longer."""
    tile = getattr(processor.image_processor, "max_image_size", None)
    return tile is not None and max(picture.size) <= tile["longest_edge"]


def encode(processor: Any, texts: Sequence[str], pictures: Sequence[Image.Image], padding_side: str) -> Any:
    settings = {"do_image_splitting": False} if all(fits_one_tile(processor, each) for each in pictures) else {}
    return processor(
        text=list(texts),
        images=[[picture] for picture in pictures],
        padding=True,
        padding_side=padding_side,
        add_special_tokens=False,
        return_tensors="pt",
        **settings,
    )


def end_tokens(model: Any, processor: Any) -> list[int]:
    """First the one that the chat template puts after an answer, which a model's own settings may not list."""
    tokenizer = processor.tokenizer
    after = tokenizer.encode(chat(processor, "?", "\0").rpartition("\0")[2], add_special_tokens=False)
    listed = model.generation_config.eos_token_id
    ends = [token for token in after if token in tokenizer.added_tokens_decoder][:1]
    ends += [tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])]
    return [token for token in dict.fromkeys(ends) if token is not None]
