"""The HTML that exports hold. Whatever goes into it is escaped."""

from functools import cache

import jinja2

from rxnlens.export.fields import caveat, fields_of
from rxnlens.export.text import name_of, one_line


@cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name, globals={"caveat": caveat, "fields_of": fields_of, "name_of": name_of})
