"""Arithmetic on the counter of a loop that is to run several trips at once. None of it wraps.

With the step 4, two more trips follow the one at `i` just if `i < stop - 8`, where the subtraction stops at the type's
least value. The host works out such limits if it knows the bounds.
"""

from ....graph.expr import Expr, folded, select


class Counting:
    def __init__(self, start: Expr, stop: Expr, step: Expr) -> None:
        self.start, self.stop = start, stop
        self.step = step if step.low >= 1 else step.apply("max", 1)
        self._type = start.type

    @staticmethod
    def can_count(start: Expr, step: Expr, trips: int) -> bool:
        """A span that is cut down to the type's largest value must still end the loop."""
        return start.low >= 0 or step.high * trips <= step.type.max

    def span(self, trips: int) -> Expr:
        """How far the counter moves in so many trips, or the type's largest value if that is less."""
        largest_step = self._type.max // max(trips, 1)
        exact = folded(self.step * trips)
        if self.step.high <= largest_step:
            return exact
        span = select(self.step.compare("le", largest_step), exact, self._type.max)
        return span.apply("max", 1)  # This only tells the ranges.

    def limit(self, more_trips: int, reach: int = 0) -> Expr:
        """Just if a counter is below this, so many more trips follow, and the last plus `reach` is below `stop`."""
        limit = self.stop
        for distance in (self.span(more_trips), self.stop.like(reach)):
            if distance.high > 0:
                floor = folded(distance + self._type.min)
                limit = (limit if limit.low >= floor.high else limit.apply("max", floor)) - distance
        return folded(limit)

    def ahead(self, counter: Expr, trips: int) -> Expr:
        """The counter of a later trip. It is undefined if there is no such trip."""
        if not trips:
            return counter
        return folded(counter + folded(self.step * trips)).assume(self.start.low, self.stop.high - 1)

    def after(self, counter: Expr, trips: int) -> Expr:
        """The counter once these trips have run, the last of which exists. It is not below `stop` if no more do."""
        last = self.ahead(counter, trips - 1)
        if self.stop.high - 1 + self.step.high > self._type.max:
            last = last.apply("min", folded(self.step.like(self._type.max) - self.step))
        return folded(last + self.step)
