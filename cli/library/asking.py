"""`extract --parser qwen`: once the workers have read the files, this process asks the model, so it is loaded once."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from rxnlens.cli.library.library import Library, Stored
from rxnlens.cli.library.results import Results
from rxnlens.engine.document import Document
from rxnlens.engine.errors import InputError
from rxnlens.engine.pages.source import open_source
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.vlm.options import Options
from rxnlens.engine.vlm.parser import VlmParser


class _Answers(Results):
    """They count only for the same readings, model and prompt."""

    def __init__(self, output: Path, readings: Results, options: Options, *, combined: bool) -> None:
        files = [Path(name) for name in (options.prompt, options.model) if name]
        super().__init__(output.with_name(f"{output.name}.asked"), files)
        self._engine += readings._engine + repr((options.model, options.server, options.form, combined))


class AskingLibrary(Library):
    """A run that was stopped, or left without some answers, goes on with the files that still need them."""

    def __init__(self, output: Path, runtime: Runtime, options: Options, *, combined: bool, quiet: bool) -> None:
        super().__init__(output, runtime, quiet=quiet)
        self._parser, self._batch = VlmParser(options, combined=combined), options.batch
        self._answers = _Answers(output, self._results, options, combined=combined)
        self._unfinished: dict[Path, Document | None] = {}  # with the document, if some of its figures were answered

    def read(self, jobs: int | None, *, fresh: bool) -> None:
        super().read(jobs, fresh=fresh)
        files = [entry for entry in self.entries if isinstance(entry, Path)]
        if kept := len(self.entries) - len(files):
            self.say(f"the model is not asked about what a project already holds ({kept} of the files)")
        todo = [file for file in files if fresh or not self._answers.has(file)]
        with tqdm(
            total=len(todo), desc="asking", unit="file", leave=False, delay=1, disable=self._quiet or None
        ) as bar:
            for start in range(0, len(todo), self._batch):
                self._ask(todo[start : start + self._batch])
                bar.update(min(self._batch, len(todo) - start))

    def _ask(self, files: list[Path]) -> None:
        """Several files at once, because a screenshot alone would not fill a batch."""
        documents = {file: self._results.get(file) for file in files}
        self._unfinished |= dict.fromkeys(files)
        try:
            with ExitStack() as stack:
                sources = {file: stack.enter_context(open_source(file)) for file in files}
                figures = [(sources[file], figure) for file in files for figure in documents[file].figures]
                results = iter(self._parser.parse(figures))
        except InputError as error:  # it has gone or changed since it was read
            self.fail(error)
            for file in files:
                if len(files) > 1 and str(file) != error.source:
                    self._ask([file])
            return
        for file, document in documents.items():
            parsed = list(islice(results, len(document.figures)))
            answered = replace(document, figures=tuple(each.figure for each in parsed))
            failures = [each.failure for each in parsed if each.failure]
            for failure in failures:
                tqdm.write(f"rxnlens: {file}: {failure}", file=sys.stderr)
            if not failures:
                self._answers.put(file, answered)
                del self._unfinished[file]
            elif answered != document:
                self._unfinished[file] = answered

    def documents(self) -> Iterator[Document]:
        for entry, document in zip(self.entries, super().documents(), strict=True):
            if isinstance(entry, Stored):
                yield document
            else:
                yield (self._unfinished[entry] or document) if entry in self._unfinished else self._answers.get(entry)

    def __exit__(self, interruption: type[BaseException] | None, *_: object) -> None:
        super().__exit__(interruption)
        if interruption is None and not self._unfinished:
            self._answers.clear()  # tomorrow the server may have another model under the same name
