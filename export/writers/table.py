"""CSV: a row for each reaction and variant."""

import csv

from rxnlens.export.fields import FIELDS, text_of, values_of
from rxnlens.export.job import Job
from rxnlens.export.reaction_smiles import compound_smiles
from rxnlens.export.text import spreadsheet_cell


def write(job: Job) -> None:
    with job.open(encoding="utf-8-sig") as file:  # without the byte order mark, Excel garbles °C
        table = csv.writer(file)
        table.writerow([*FIELDS, "smiles"])
        for record in job.records(with_failed=True):
            values = values_of(record) | {"source": record.document.source}
            values["dr"] = values["dr"] and f"dr {values['dr']}"  # Excel would take a bare 20:1 for a time of day
            # Chemotion makes a sample of each row that has a `smiles`: here the first product.
            values["smiles"] = (
                "" if record.failed or not record.products[0].is_read else compound_smiles(record.products[0])
            )
            table.writerow(spreadsheet_cell(v) if isinstance(v, str) else text_of(v) for v in values.values())
