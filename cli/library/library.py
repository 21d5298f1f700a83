"""The inputs of one run of `extract`, from the paths on the command line to documents, one in memory at a time."""

import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from tqdm import tqdm

from rxnlens.cli.library.pages import SharedPages, processes_for
from rxnlens.cli.library.results import Results
from rxnlens.cli.library.shard import Shard
from rxnlens.cli.library.workers import Extractor, Outcome, Progress, read_all, read_one, usable_cores
from rxnlens.engine.chemistry import lists
from rxnlens.engine.document import Document
from rxnlens.engine.errors import InputError, RxnlensError
from rxnlens.engine.pages.source import Source, find_inputs, open_source
from rxnlens.engine.runtime import CUDA, Runtime
from rxnlens.export.errors import ExportError
from rxnlens.export.project import SUFFIX, Project

MOST_JOBS_ON_A_GPU = 4  # each process keeps its own CUDA context in the card's memory


class Stored(NamedTuple):
    project: Project
    source: str

    def document(self) -> Document:
        """Its variants are worked out again: the window may have been killed between an edit and its effects."""
        from rxnlens.engine.meaning.interpret import interpret

        return interpret(self.project.document(self.source))


def make_engine(runtime: Runtime) -> Extractor:
    from rxnlens.engine.pipeline import Engine

    return Engine(runtime)


class Library:
    def __init__(self, output: Path, runtime: Runtime, *, quiet: bool) -> None:
        self.entries: list[Path | Stored] = []
        self.has_failures = False
        self._runtime = runtime
        self._quiet = quiet
        word_lists = [path for path in lists.user_folder().glob("*") if path.suffix in lists.SUFFIXES]
        self._results = Results(output, [*word_lists, *([runtime.weights] if runtime.weights else [])])
        self._keeps_results = False
        self._projects = ExitStack()
        self._by_source: dict[str, Path | Stored] = {}

    def collect(self, paths: Sequence[Path], shard: Shard, already_in: Sequence[Path]) -> None:
        """A file that one of the projects `already_in` holds is taken from there, with its corrections."""
        known = [self._open(path) for path in already_in]
        seen = set()
        for given in paths:
            self._keeps_results |= given.is_dir()
            files = find_inputs([given])
            if not files:
                self.fail(InputError(str(given), "the folder holds no PDF or picture"))
            for file in files:
                try:
                    if file.resolve() not in seen and shard.holds(file, given):
                        seen.add(file.resolve())
                        self.entries += self._entries_of(file, known)
                except InputError as error:
                    self.fail(error)

    def _entries_of(self, file: Path, known: list[Project]) -> list[Path | Stored]:
        if file.suffix.lower() == SUFFIX:
            project = self._open(file)
            for source in project.sources():
                project.document(source)  # damage must show now, not half way through every output
            return [Stored(project, source) for source in project.sources()]
        for project in known:
            if name := project.find(file):
                return [Stored(project, name)]
        self._results.slot(file)
        return [file]

    def _open(self, path: Path) -> Project:
        return self._projects.enter_context(Project.open(path, read_only=True))

    def read(self, jobs: int | None, *, fresh: bool) -> None:
        """Reads the files that have no result yet, and drops from `entries` those that fail."""
        files = [entry for entry in self.entries if isinstance(entry, Path)]
        todo = [file for file in files if fresh or not self._results.has(file)]
        if len(todo) < len(files):
            self.say(f"{len(files) - len(todo)} of {len(files)} files were read by an earlier run")
        failed = set()
        shares: dict[Path, float] = {}
        layout = "{l_bar}{bar}| {n:.1f}/{total} files, {remaining} left{postfix}"
        with tqdm(total=len(todo), bar_format=layout, leave=False, delay=1, disable=self._quiet or None) as bar:

            def progress(file: Path, done: int, total: int) -> None:
                share = done / max(total, 1)
                bar.set_postfix_str(f"{file.name[:40]} {done}/{total}", refresh=False)
                bar.update(min(share - shares.get(file, 0), len(todo) - bar.n))
                shares[file] = share

            with closing(self._outcomes(todo, jobs, progress, alone=len(self.entries) == 1)) as outcomes:
                for number, (file, outcome) in enumerate(outcomes, 1):
                    progress(file, 1, 1)
                    if isinstance(outcome, InputError):
                        self.fail(outcome)
                        failed.add(file)
                    else:
                        self._keep(file, outcome)
                        if bar.disable and len(todo) > 1:  # in a log, lines stand in for the bar
                            self.say(f"{number}/{len(todo)} {file}")
        self.entries = [entry for entry in self.entries if entry not in failed]

    def _outcomes(
        self, files: list[Path], jobs: int | None, progress: Progress, *, alone: bool
    ) -> Generator[tuple[Path, Outcome], None, None]:
        if jobs is None:
            jobs = max(usable_cores() // self._runtime.threads, 1)
            jobs = min(jobs, MOST_JOBS_ON_A_GPU) if CUDA in self._runtime.providers() else jobs
        if alone and files:  # a crash could take no other file with it, so it needs no process of its own
            processes = processes_for(files[0], jobs)
            engine = SharedPages(self._runtime, processes) if processes > 1 else make_engine(self._runtime)
            yield files[0], read_one(engine, files[0], progress)
        else:
            yield from read_all(partial(make_engine, self._runtime), files, jobs, progress)

    def _keep(self, file: Path, document: Document) -> None:
        try:
            self._results.put(file, document)
        except OSError as error:
            raise ExportError(f"{self._results.folder.parent}: cannot be written: {error.strerror}") from error

    def documents(self) -> Iterator[Document]:
        for entry in self.entries:
            document = entry.document() if isinstance(entry, Stored) else self._results.get(entry)
            self._by_source[document.source] = entry
            yield document

    def open_source(self, document: Document) -> Source:
        return open_source(self._file_of(document))

    def _file_of(self, document: Document) -> Path:
        entry = self._by_source[document.source]
        return entry.project.source_file(entry.source) if isinstance(entry, Stored) else entry

    def add_to(self, path: Path) -> int:
        """Adds to the project, which is never replaced: it may hold hours of corrections. Returns how many are new."""
        with Project.open(path) if path.exists() else Project.create(path) as project:
            before = len(project.sources())
            for document in self.documents():
                entry = self._by_source[document.source]
                if isinstance(entry, Stored) and entry.project.path == path:
                    continue
                try:
                    if project.add(self._file_of(document), document).figures != document.figures:
                        self.say(f"{path}: keeps the reading of {document.source} that it had")
                except InputError as error:
                    self.fail(error)
            return len(project.sources()) - before

    def fail(self, error: RxnlensError) -> None:
        self.has_failures = True
        tqdm.write(" ".join(f"rxnlens: {error}".splitlines()), file=sys.stderr)

    def say(self, line: str) -> None:
        """On standard output, so that standard error has nothing but the failures."""
        if not self._quiet:
            print(line.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: type[BaseException] | None, *_: object) -> None:
        self._projects.close()
        if interruption is None and self._keeps_results:
            self._results.prune()
        elif interruption is None:
            self._results.clear()
