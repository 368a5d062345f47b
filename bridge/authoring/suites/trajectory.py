"""Whether the calls that were made are those that a case expects, and if not, how they differ."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from bridge.authoring.suites import constraints
from bridge.authoring.suites.constraints import MISSING, Difference
from bridge.authoring.suites.findings import Fault, MadeCall
from bridge.authoring.suites.suite import Expected, Group


def faults(expected: Group, made: Sequence[MadeCall]) -> list[Fault]:
    return [] if len(made) in _Matcher(made).ends(expected, 0) else list(_explain(expected, made))


def differences(call: Expected, made: MadeCall) -> Iterator[Difference]:
    if call.arguments is not None:
        yield from constraints.differences(call.arguments, made.arguments, "arguments")
    if call.result is not MISSING:
        yield from constraints.differences(call.result, made.result, "result")


def _fits(call: Expected, made: MadeCall) -> bool:
    return call.name == made.name and next(differences(call, made), None) is None


class _Matcher:
    """Tries every way to read the calls, so that an optional call never takes one that a required call needs."""

    def __init__(self, made: Sequence[MadeCall]) -> None:
        self._made = made
        self._known: dict[tuple[int, int], set[int]] = {}

    def ends(self, node: Expected | Group, start: int) -> set[int]:
        """Where a run of calls that begins at `start` and satisfies `node` can end."""
        if (key := (id(node), start)) not in self._known:
            self._known[key] = self._ends(node, start)
        return self._known[key]

    def _ends(self, node: Expected | Group, start: int) -> set[int]:
        if isinstance(node, Expected):
            fits = start < len(self._made) and _fits(node, self._made[start])
            return ({start + 1} if fits else set()) | ({start} if node.optional else set())
        if node.ordered:
            places = {start}
            for each in node.nodes:
                places = {end for place in places for end in self.ends(each, place)}
            return places
        if all(isinstance(each, Expected) for each in node.nodes):
            return self._in_any_order(node.calls, start)
        return self._groups_in_any_order(node, start)

    def _in_any_order(self, calls: list[Expected], start: int) -> set[int]:
        ends, required = set(), sum(not call.optional for call in calls)
        for end in range(start + required, min(start + len(calls), len(self._made)) + 1):
            pairs = _pair(calls, range(start, end), lambda call, at: at + 1 in self.ends(call, at))
            if len(pairs) == end - start and sum(not calls[n].optional for n in pairs.values()) == required:
                ends.add(end)
        return ends

    def _groups_in_any_order(self, group: Group, start: int) -> set[int]:
        """Each inner group stays in one piece. Equal members are counted, since their orders are all the same."""
        counts = Counter(map(repr, group.nodes))
        kinds = list({repr(node): node for node in group.nodes}.values())

        @cache
        def ends(left: tuple[int, ...], place: int) -> set[int]:
            waiting = [(n, node) for n, node in enumerate(kinds) if left[n]]
            found = {place} if all(place in self.ends(node, place) for _, node in waiting) else set()
            for n, node in waiting:
                for end in self.ends(node, place) - {place}:
                    found |= ends((*left[:n], left[n] - 1, *left[n + 1 :]), end)
            return found

        return ends(tuple(counts.values()), start)


def _pair(calls: list[Expected], places: range, fits: Callable[[Expected, int], bool]) -> dict[int, int]:
    """As many pairs as there can be, required calls first: the index of the expected call for each place."""
    pairs: dict[int, int] = {}

    def assign(n: int, tried: set[int]) -> bool:
        for place in sorted(places, key=pairs.__contains__):
            if place not in tried and fits(calls[n], place):
                tried.add(place)
                if place not in pairs or assign(pairs[place], tried):
                    pairs[place] = n
                    return True
        return False

    for n in sorted(range(len(calls)), key=lambda n: calls[n].optional):
        assign(n, set())
    return pairs


def _explain(expected: Group, made: Sequence[MadeCall]) -> Iterator[Fault]:
    calls = expected.calls
    pairs = _pair(calls, range(len(made)), lambda call, place: _fits(call, made[place]))
    spare = [each for place, each in enumerate(made) if place not in pairs]
    unmet = sorted((call for n, call in enumerate(calls) if n not in pairs.values()), key=lambda call: call.optional)
    if not spare and all(call.optional for call in unmet):
        yield Fault("The calls came in another order", _outline(expected), [each.name for each in made])
    for call in unmet:
        if same_name := [n for n, each in enumerate(spare) if each.name == call.name]:
            nearest = spare.pop(min(same_name, key=lambda n: len(list(differences(call, spare[n])))))
            yield from (Fault.of(call.name, each) for each in differences(call, nearest))
        elif not call.optional:
            yield Fault(f"{call.name} was not called", {call.name: call.arguments or {}})
    for each in spare:
        yield Fault(f"{each.name} was not expected", got={each.name: each.arguments})


def _outline(node: Expected | Group) -> object:
    if isinstance(node, Expected):
        return node.name + "?" * node.optional
    inner = [_outline(each) for each in node.nodes]
    return inner if node.ordered else {"unordered": inner}
