"""What each part of a page says a field is, and the vote between them."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

# The origins that a reader of the page can see.
IN_VIEW = TEXT, LABEL, CLASS_NAME, TAUGHT = "text", "label", "class name", "taught"

_MOST_CLAIMS = 100


class Claim(NamedTuple):
    value: Any
    weight: float
    origin: str


class FieldClaims:
    def __init__(self) -> None:
        self.by_field: defaultdict[str, list[Claim]] = defaultdict(list)

    def add(self, field: str, value: Any, weight: float, origin: str) -> None:
        claims = self.by_field[field]
        if value is not None and (len(claims) < _MOST_CLAIMS or weight > claims[-1].weight):
            claims.append(Claim(value, weight, origin))

    def of(self, field: str) -> list[Claim]:
        return self.by_field.get(field, [])

    def values(self, field: str) -> list[Any]:
        return [claim.value for claim in self.of(field)]

    def first(self, field: str) -> Claim | None:
        return vote(self.of(field))


def parts(claims: list[Claim], part: Callable[[Any], Any]) -> list[Claim]:
    """The same claims to one part of each value, where it has that part."""
    return [claim._replace(value=value) for claim in claims if (value := part(claim.value)) is not None]


def vote(claims: list[Claim], *, tie_is_unknown: bool = False) -> Claim | None:
    """The value with the most weight behind it. An origin counts once, however often it repeats itself."""
    backing: dict[Any, dict[str, float]] = {}
    for value, weight, origin in claims:
        origins = backing.setdefault(value, {})
        origins[origin] = max(weight, origins.get(origin, 0))
    totals = [Claim(value, sum(origins.values()), ", ".join(origins)) for value, origins in backing.items()]
    totals.sort(key=lambda total: -total.weight)
    tied = len(totals) > 1 and totals[0].weight == totals[1].weight
    return None if not totals or (tied and tie_is_unknown) else totals[0]
