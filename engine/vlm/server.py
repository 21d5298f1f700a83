"""A model behind an OpenAI-compatible server: llama.cpp, vLLM, Ollama or `transformers serve`."""

import base64
import http.client
import io
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.vlm.asking import TEMPERATURE, AnswerError, Question, Reply, SilenceError, timed_out, unfinished
from rxnlens.engine.vlm.options import Options, leaves_machine, server_host

KEY_VARIABLE = "RXNLENS_API_KEY"
_MOST_BYTES = 8_000_000


class Server:
    """Uses http.client, which follows no proxy setting and no redirect: a picture goes only where the user said."""

    def __init__(self, options: Options) -> None:
        if leaves_machine(options) and not options.may_leave:
            raise RxnlensError(f"pictures sent to {server_host(options.server)} would leave this machine")
        self.name = options.model or "the server's model"
        self._options, self._model = options, options.model
        self._address = urlsplit(options.server)
        self._root = self._address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        try:
            self.name = self._model = self._model or self._only_model()
        except AnswerError as error:
            return [error] * len(questions)
        with ThreadPoolExecutor(self._options.batch) as pool:  # the server batches what arrives together
            return list(pool.map(self._reply, questions))

    def _only_model(self) -> str:
        match self._call("GET", "/models"):
            case {"data": [{"id": str(name)}]}:
                Server(Options(name, self._options.server, self._options.may_leave))  # refuses a cloud model
                return name
        raise RxnlensError(f"{self._options.server} does not offer just one model: name the one to ask")

    def _reply(self, question: Question) -> Reply:
        try:
            match self._call("POST", "/chat/completions", self._request(question)):
                case {"choices": [{"finish_reason": "length", "message": {"content": text}}, *_]}:
                    return unfinished(str(text), self._options)
                case {"choices": [{"message": {"content": str(text)}}, *_]}:
                    return text
            return AnswerError("the server's reply holds no answer")
        except AnswerError as error:
            return error

    def _request(self, question: Question) -> dict[str, Any]:
        question.picture.save(png := io.BytesIO(), "PNG")
        picture = {"url": "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()}
        content = [{"type": "image_url", "image_url": picture}, {"type": "text", "text": question.prompt}]
        request: dict[str, Any] = {
            "model": self._model,
            "messages": [{"role": "user", "content": content}],
            "temperature": 0,
            "frequency_penalty": 0,  # or `transformers serve` uses the model's own, which shuns an index once used
            "max_tokens": self._options.most_tokens,
        }
        if question.seed is not None:
            # A temperature alone does not make `transformers serve` sample. The others pass over its field.
            request |= {"temperature": TEMPERATURE, "seed": question.seed, "generation_config": '{"do_sample": true}'}
        if question.schema:
            schema = {"name": "answer", "schema": question.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        return request

    def _call(self, method: str, path: str, body: object = None) -> Any:
        address, key = self._address, os.environ.get(KEY_VARIABLE)
        connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        try:
            with closing(connect(address.netloc, timeout=self._options.timeout)) as connection:
                connection.request(method, self._root + path, json.dumps(body) if body else None, headers)
                response = connection.getresponse()
                content = response.read(_MOST_BYTES)
        except TimeoutError:
            raise timed_out(self._options) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", None) or "the connection broke"
            raise SilenceError(f"no server answers at {address.netloc} ({cause})") from error
        if response.status != 200:
            said = " ".join(content.decode(errors="replace").split())[:200]
            raise AnswerError(f"the server answered {response.status} {said or response.reason}")
        try:
            return json.loads(content)
        except ValueError:
            raise AnswerError(f"{address.netloc} does not answer like an OpenAI-compatible server") from None
