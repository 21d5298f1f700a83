"""Where a bundle's programs start."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    # On Windows, a program without a console has no streams at all.
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    # A worker process is this same program, started again: it does its work here and never returns.
    multiprocessing.freeze_support()
    if sys.argv[1:2] in (["train"], ["bench"]):
        sys.exit(f"rxnlens: the bundle has no `{sys.argv[1]}`: install rxnlens with pip for that")

    from rxnlens.cli.main import main

    sys.exit(main())
