"""Writes what `rxnlens train --from` writes. It ends once a file named `finish` appears in its folder."""

import json
import sys
import time
from pathlib import Path

options = dict(word.split("=", 1) for word in sys.argv[1:])
out, minutes = Path(options["--out"]), float(options["--minutes"])
assert Path(options["--from"]).is_file() and not any(out.iterdir())
(out / "options.json").write_text(json.dumps(options))
entries = [{"network": "structures", "minutes": minutes, "done": n / 10, "loss": 2 / n} for n in range(1, 6)]
(out / "progress.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries) + '{"netw')
while not (out / "finish").exists():
    time.sleep(0.02)
for name in ("atoms.onnx", "structures.pt"):
    (out / name).touch()
counts = {"learned_from": 30, "held_back": 10, "right_before": 4, "right_after": 9}
(out / "comparison.json").write_text(json.dumps({"molecules": counts}))
