"""What one register holds over time."""

from bisect import bisect_left
from typing import NamedTuple


class Span(NamedTuple):
    """One word's life, both ends included. Copies of a word have the same `value`, and may share a register."""

    end: int
    start: int
    value: object


class Timeline:
    """The spans that one register holds, sorted and apart."""

    __slots__ = ("spans",)

    def __init__(self, spans: list[Span]) -> None:
        self.spans = spans

    def _overlap(self, span: Span) -> tuple[int, int]:
        spans = self.spans
        first = last = bisect_left(spans, (span.start,))
        while last < len(spans) and spans[last].start <= span.end:
            last += 1
        return first, last

    def admits(self, other: "Timeline") -> bool:
        """Whether both fit one register."""
        few, many = (self, other) if len(self.spans) < len(other.spans) else (other, self)
        spans = many.spans
        for end, start, value in few.spans:
            index = bisect_left(spans, (start,))
            while index < len(spans) and spans[index].start <= end:
                if spans[index].value is not value:
                    return False
                index += 1
        return True

    def add(self, other: "Timeline") -> None:
        for span in other.spans:
            first, last = self._overlap(span)
            if first < last:
                end, start = max(span.end, self.spans[last - 1].end), min(span.start, self.spans[first].start)
                span = Span(end, start, span.value)
            self.spans[first:last] = [span]

    def free(self, start: int, end: int) -> None:
        """Cuts these times out of the span that they lie within."""
        index = bisect_left(self.spans, (end,))
        span = self.spans[index]
        if start <= end:
            self.spans[index : index + 1] = span._replace(end=start - 1), span._replace(start=end + 1)
