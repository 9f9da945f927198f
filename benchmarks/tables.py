"""Results as Markdown, which reads well in a terminal and goes into the docs as it is."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from tqdm import tqdm

from rocroller_dialect.core.errors import Error

_Item = TypeVar("_Item")


def progress(items: Sequence[_Item], what: str) -> Iterable[_Item]:
    """`items`, with a progress bar where the standard error is a terminal."""
    return tqdm(items, desc=what, leave=False, disable=None)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column is aligned left, and the others right."""
    lines = [header, *rows]
    first_width, *widths = (max(3, *map(len, column)) for column in zip(*lines))
    lines.insert(1, ["-" * first_width, *(":".rjust(width, "-") for width in widths)])
    return "\n".join(
        f"| {' | '.join([first.ljust(first_width), *map(str.rjust, cells, widths)])} |" for first, *cells in lines
    )


def replace_sections(page: str, sections: Mapping[str, str]) -> str:
    """`page`, with new text between `<!-- name -->` and `<!-- end -->` for each name."""
    for name, text in sections.items():
        found = re.search(rf"(?s)<!-- {name} -->\n(.*?)<!-- end -->", page)
        if found is None:
            raise Error(f"the page has no section <!-- {name} -->")
        page = f"{page[: found.start(1)]}\n{text}\n\n{page[found.end(1) :]}"
    return page
