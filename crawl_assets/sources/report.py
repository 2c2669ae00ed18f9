"""What an import did with each row of a list, in words."""

import sys
from dataclasses import dataclass, field

from resources.counts import counted, first_few


@dataclass
class ImportReport:
    """Every row of a list is in exactly one of the first five."""

    added: list[str] = field(default_factory=list)
    changed: dict[str, str] = field(default_factory=dict)  # what changed, by key
    unchanged: list[str] = field(default_factory=list)
    left_removed: list[str] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    left_disabled: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        counts = {"added": len(self.added), "changed": len(self.changed), "unchanged": len(self.unchanged)}
        if self.left_removed:
            counts["left removed"] = len(self.left_removed)
        if self.repeats:
            counts["repeated"] = len(self.repeats)
        listed = ", ".join(f"{count:,} {what}" for what, count in counts.items())
        absent = f" Absent from the list and left as they are: {len(self.absent):,}." if self.absent else ""
        return f"{counted(sum(counts.values()), 'row')}: {listed}.{absent}"

    @property
    def changes(self) -> list[str]:
        return [f"Changed {key}: {what}." for key, what in self.changed.items()]

    def details(self, most: int = sys.maxsize) -> list[str]:
        """What the operator might not expect: every change, and at `most` so many of each other kind."""
        others = (
            ("Counted once: {}.", self.repeats),
            ("Left removed: {}. Only `sources add` lists a removed source again.", self.left_removed),
            ("Left disabled: {}. `sources enable` enables a source.", self.left_disabled),
            ("Absent from the list: {}.", self.absent),
        )
        return [
            *self.changes,
            *(line.format(first_few(names, most, "; ")) for line, names in others if names),
        ]
