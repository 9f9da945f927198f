"""Phrases that the parts of the report share."""

from ...core.errors import Place, shorten

WIDEST_LINE = 100


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def source_line(place: Place | None) -> str:
    return "(no source)" if place is None else f"{place.file}:{place.line}  {shorten(place.text.strip(), WIDEST_LINE)}"


def whole_line(place: Place | None) -> Place | None:
    """The same for all that stands on one line."""
    return place and place._replace(column=1)
