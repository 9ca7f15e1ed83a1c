"""Options that several commands share."""

from collections.abc import Sequence
from dataclasses import field, fields, make_dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Group, Parameter

from tagbridge.pipeline import inputs

Files = Annotated[Sequence[str], Parameter(show_default=False, metavar="FILE")]
Output = Annotated[str, Parameter(alias="-o", metavar="FILE")]
Column = Annotated[
    Literal["upos", "xpos"], Parameter(help="The CoNLL-U column that holds the tags.")
]
Report = Annotated[
    str | None, Parameter(metavar="FILE.html", help="Also write a web page that shows the result.")
]
Set = Annotated[Sequence[str], Parameter(name="--set", show_default=False, metavar="NAME=VALUE")]

GENERAL_GROUP = Group("General options", sort_key=9)
General = Annotated[inputs.General, Parameter(name="*", group=GENERAL_GROUP)]
GENERAL = inputs.General()

_TYPED_AS = {
    "settings": Set,
    "sides": Annotated[Sequence[str], Parameter(show_default=False, metavar="A,B")],
    "vectors": str | None,
    "combiner": str | None,
}


def _as_typed(options: type) -> Any:
    """A dataclass of options, as they are typed: what may be data in Python is a file name here."""
    typed = [
        (
            each.name,
            _TYPED_AS.get(each.name) or (Files if inputs.names_files(each.type) else each.type),
            field(default=each.default),
        )
        for each in fields(options)
        if not hasattr(inputs.General, each.name)
    ]
    namespace = {"__doc__": inputs.help_of(options)}
    made = make_dataclass(options.__name__, typed, namespace=namespace, frozen=True, kw_only=True)
    made.__module__ = __name__  # cyclopts does not look inside the types of the standard library
    return Annotated[made, Parameter(name="*")]


if TYPE_CHECKING:
    Inputs = inputs.Inputs
else:
    Inputs = _as_typed(inputs.Inputs)
INPUTS = Inputs()
