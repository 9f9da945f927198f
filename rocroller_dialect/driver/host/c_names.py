"""Users' names in C and C++, where they can be nothing but an identifier or the inside of a string."""

import re
from collections.abc import Iterable

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield compl
    concept const const_cast consteval constexpr constinit continue contract_assert decltype default delete do double
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace new
    noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try
    typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq
"""
_MACROS = "I complex errno i386 imaginary linux math_errhandling noreturn stderr stdin stdout unix"
_RESERVED = frozenset((_KEYWORDS + _MACROS).split())
# Libraries' types end in `_t`, and their macros look like `EOF`, `PRIu64` or `L_tmpnam`. `M`, `N` and `K` are fine.
_LIKE_A_LIBRARY = re.compile(r".*_t|[A-Z][A-Z0-9_]\w+")


def identifiers(names: Iterable[str], prefix: str, *, alone: bool) -> list[str]:
    """A different identifier for each name: the name itself, where that is safe.

    `prefix` goes before one that starts with no letter. One that stands `alone`, with no suffix, and could be a
    keyword, a type or a macro gets an underscore after it.
    """
    wanted = {name: _identifier(name, prefix, alone) for name in names}
    taken = {name for name, identifier in wanted.items() if identifier == name}
    counts: dict[str, int] = {}
    result = []
    for name, first_choice in wanted.items():
        identifier = first_choice
        while identifier != name and identifier in taken:
            counts[first_choice] = counts.get(first_choice, 1) + 1
            identifier = _identifier(f"{first_choice}_{counts[first_choice]}", prefix, alone)
        taken.add(identifier)
        result.append(identifier)
    return result


def _identifier(name: str, prefix: str, alone: bool) -> str:
    words = re.findall("[A-Za-z0-9]+", name)
    text = "_".join(words if words and words[0][0].isalpha() else [prefix, *words])
    return f"{text}_" if alone and (text in _RESERVED or _LIKE_A_LIBRARY.fullmatch(text)) else text


def string(text: str) -> str:
    """A string literal. Octal escapes end by themselves, and leave no room for a trigraph."""
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda found: b"\\%03o" % found[0][0], text.encode())
    return f'"{escaped.decode()}"'
