"""A model in this process, run by transformers. llguidance holds its answers to their schema."""

import gc
import time
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import llguidance.hf
import numpy as np
import torch
import transformers
from llguidance import LLMatcher, LLTokenizer

from rxnlens.engine.vlm import hub, loading
from rxnlens.engine.vlm.asking import (
    TEMPERATURE,
    AnswerError,
    Question,
    Reply,
    SilenceError,
    is_looping,
    timed_out,
    unfinished,
)
from rxnlens.engine.vlm.options import Options

# As Python writes JSON, and so as the models were trained. Free white space would let an answer run on in blanks.
_SPELLING: Any = {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}


class LocalModel:
    """Loaded at the first question, and then kept."""

    def __init__(self, options: Options) -> None:
        self.name, self._options = options.local_model, options
        self._device, self._batch = loading.device_of(options.device), options.batch

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        device = self._device
        if self._options.threads:
            torch.set_num_threads(self._options.threads)
        usual = torch.float16 if device == "cuda" else torch.float32
        dtype = torch.bfloat16 if loading.has_bfloat16(device) else usual
        spread = "auto" if device == "cuda" else device
        return loading.load(self.name, device, dtype, four_bit=self._options.four_bit, device_map=spread)

    @cached_property
    def _ends(self) -> list[int]:
        return loading.end_tokens(*self._loaded)

    @cached_property
    def _vocabulary(self) -> LLTokenizer:
        return llguidance.hf.from_tokenizer(self._loaded[1].tokenizer, eos_token=self._ends)

    @hub.offline()
    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        try:
            self._loaded  # noqa: B018
        except MemoryError:
            return [SilenceError("the model does not fit in memory; try 4-bit or a smaller one")] * len(questions)
        replies: list[Reply] = []
        while batch := questions[len(replies) : len(replies) + self._batch]:
            try:
                replies += self._generate(batch)
                continue
            except (RuntimeError, MemoryError) as error:
                if not loading.is_out_of_memory(error):
                    raise
            gc.collect()  # only out here: the exception held on to the failed batch's tensors
            torch.cuda.empty_cache()
            if len(batch) == 1:
                replies.append(AnswerError("there is not enough memory for this picture"))
            self._batch = max(len(batch) // 2, 1)
        return replies

    @torch.inference_mode()
    def _generate(self, questions: Sequence[Question]) -> list[Reply]:
        (model, processor), options = self._loaded, self._options
        texts = [loading.chat(processor, question.prompt) for question in questions]
        inputs = loading.encode(processor, texts, [question.picture for question in questions], "left")
        start = inputs["input_ids"].shape[1]
        guide = _Guide([question.schema and self._matcher(question.schema) for question in questions], start)
        watch = _LoopWatch(processor.tokenizer, start, [bool(question.schema) for question in questions])
        began = time.monotonic()
        seed = questions[0].seed  # questions are asked again together
        if seed is not None:
            torch.manual_seed(seed)
        tokens = model.generate(
            **inputs.to(model.device, model.dtype),
            max_new_tokens=options.most_tokens,
            max_time=options.timeout,
            do_sample=seed is not None,
            temperature=TEMPERATURE,
            top_k=50,  # Qwen's own settings leave only the likeliest token to draw
            top_p=1.0,
            repetition_penalty=1.0,  # Qwen's own setting would turn it away from an index that it has used
            eos_token_id=self._ends,
            pad_token_id=self._ends[0],
            logits_processor=transformers.LogitsProcessorList([guide]),
            stopping_criteria=transformers.StoppingCriteriaList([watch]),
        )
        is_late = time.monotonic() - began > options.timeout
        replies: list[Reply] = []
        for row, is_stuck in zip(tokens[:, start:].tolist(), watch.stuck, strict=True):
            end = next((place for place, token in enumerate(row) if token in self._ends), len(row))
            text = processor.tokenizer.decode(row[:end], skip_special_tokens=True)
            if is_stuck or end == len(row):
                replies.append(timed_out(options) if is_late and not is_stuck else unfinished(text, options))
            else:
                replies.append(text.strip())
        return replies

    def _matcher(self, schema: dict[str, Any]) -> LLMatcher:
        return LLMatcher(self._vocabulary, LLMatcher.grammar_from_json_schema(schema, overrides=_SPELLING), log_level=0)


class _Guide(transformers.LogitsProcessor):
    """Rules out every token that would break the schema. llguidance's own helper for torch needs a C++ compiler."""

    def __init__(self, matchers: list[Any], start: int) -> None:
        self._matchers, self._start = matchers, start

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        allowed = np.ones(scores.shape, bool)
        for row, (matcher, last) in enumerate(zip(self._matchers, tokens[:, -1].tolist(), strict=True)):
            if matcher:
                if tokens.shape[1] > self._start and not matcher.is_stopped():
                    matcher.consume_token(last)
                mask = np.frombuffer(matcher.compute_bitmask(), np.uint8)
                allowed[row] = np.unpackbits(mask, count=scores.shape[1], bitorder="little")
        return scores.masked_fill(~torch.from_numpy(allowed).to(scores.device), -torch.inf)


class _LoopWatch(transformers.StoppingCriteria):
    """Ends an answer that has begun to repeat itself. Free text is let be: a polymer's name repeats with reason."""

    def __init__(self, tokenizer: Any, start: int, watched: list[bool]) -> None:
        self._tokenizer, self._start, self._watched = tokenizer, start, watched
        self.stuck = [False] * len(watched)

    def __call__(self, tokens: torch.Tensor, scores: object, **_: object) -> torch.Tensor:
        if (tokens.shape[1] - self._start) % 32 == 0:
            texts = self._tokenizer.batch_decode(tokens[:, self._start :], skip_special_tokens=True)
            self.stuck = [watched and is_looping(text) for watched, text in zip(self._watched, texts, strict=True)]
        return torch.tensor(self.stuck, device=tokens.device)
