"""RDfile: every reaction as an RXN block with its fields."""

import time

from rxnlens.export.fields import fields_of
from rxnlens.export.job import Job
from rxnlens.export.molfiles import molfile, rxnfile
from rxnlens.export.text import mdl_value


def write(job: Job) -> None:
    with job.open() as file:
        file.write(f"$RDFILE 1\n$DATM    {time.strftime('%m/%d/%y %H:%M')}\n")
        for number, record in enumerate(job.records(), 1):
            file.write(f"$RFMT $RIREG {number}\n{rxnfile(record, job.options)}")
            # Agents in an RXN block are an extension that not every reader knows, so they come again as fields.
            for place, agent in enumerate(record.agents, 1):
                file.write(f"$DTYPE RXN:VARIATION(1):AGENT({place}):MOL(1):MOLSTRUCTURE\n$DATUM $MFMT\n")
                file.write(molfile(agent, job.options))
            file.writelines(
                f"$DTYPE {name.upper()}\n$DATUM {mdl_value(text)}\n" for name, text in fields_of(record).items()
            )
