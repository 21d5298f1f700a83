"""Exports a project of real papers in every format, and counts the reactions that another program reads back the same.

python tests/read_back_project.py papers.rxnlens
"""

import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from export_readers import INVALID, READERS, canonical
from rdkit import rdBase

from rxnlens.export.formats import FORMATS, write
from rxnlens.export.options import Options
from rxnlens.export.project import Project
from rxnlens.export.records import records_of, stem_of

WITH_MOLFILES = {"": Options(), "V3000": Options(v3000=True), "expanded": Options(superatoms=False)}


def differences(records, found):
    for record, sides in zip(records, found, strict=True):
        wanted = [sorted(canonical(compound.smiles) for compound in side) for side in record.roles.values()]
        if sides != wanted or any(INVALID in side for side in wanted):
            pairs = [pair for ours, theirs in zip(wanted, sides, strict=True) for pair in zip_longest(ours, theirs)]
            yield record.id, [pair for pair in pairs if pair[0] != pair[1] or INVALID in pair]


def main(path):
    with Project.open(path, read_only=True) as project, tempfile.TemporaryDirectory() as folder:
        documents = project.documents()
        records = [r for document in documents for r in records_of(document, stem_of(document), Options())]
        records = [record for record in records if not record.failed]
        for suffix in (suffix for suffix in READERS if FORMATS[suffix].available):
            for name, options in WITH_MOLFILES.items() if suffix in (".rdf", ".cdxml") else [("", Options())]:
                if (suffix, name) == (".cdxml", "V3000"):
                    continue
                paths = write(documents, Path(folder, f"out{suffix}"), options, project.open_source).paths
                wrong = list(differences(records, READERS[suffix](paths)))
                print(f"{suffix} {name}: {len(records) - len(wrong)} of {len(records)}")
                for line in wrong:
                    print("   ", *line)


if __name__ == "__main__":
    with rdBase.BlockLogs():
        main(sys.argv[1])
