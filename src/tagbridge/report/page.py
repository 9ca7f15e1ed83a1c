"""Fill a template and write the page."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from tagbridge.formats.output import write_text
from tagbridge.formats.textfile import PathLike
from tagbridge.text.tagset import UPOS_KEY
from tagbridge.version import __version__


def _figure(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.{decimals}f}"


def write_page(path: PathLike, template: str, **values: object) -> None:
    environment = Environment(
        loader=PackageLoader("tagbridge.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["figure"] = _figure
    environment.globals.update(version=__version__, tag_key=UPOS_KEY, zip=zip)
    page = environment.get_template(f"{template}.html").render(values)
    write_text(path, [page.encode(errors="replace").decode()])  # a file's name may not be UTF-8
