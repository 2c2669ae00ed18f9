import csv
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytest

from resources.settings import Settings


@dataclass
class Importer:
    """Writes rows to a file, and runs the commands."""

    yardwatch: object
    folder: Path

    def __post_init__(self):
        self.now = Settings.from_env().clock.now().replace(microsecond=0)

    def ago(self, days):
        return (self.now - timedelta(days=days)).isoformat()

    def file(self, rows):
        path = self.folder / "history.csv"
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def attempt(self, rows, *options):
        return self.yardwatch("history", "import", self.file(rows), *options)

    def take(self, rows, *options):
        result = self.attempt(rows, *options)
        assert result.status == 0, result.err
        return result.err

    def export(self, *what):
        result = self.yardwatch("export", *what, "--format", "jsonl")
        assert result.status == 0, result.err
        return result.rows

    def everything(self):
        return [self.export(what) for what in ("sources", "listings", "events", "prices")]

    def kinds(self):
        return [(each["kind"], each["price"]) for each in self.export("events")]

    def reading(self, days_ago, price=20_000, number=1, **more):
        car = {"year": 2019, "make": "Toyota", "model": "Corolla", "stock_number": f"U{100 + number}"}
        where = {"source": "North Motors", "url": f"https://north.example/cars/{number}"}
        return where | {"seen_at": self.ago(days_ago), "price": price} | car | more

    def life(self, first, last, ended=None, **more):
        row = self.reading(last, **more)
        times = {"first_seen": self.ago(first), "last_seen": row.pop("seen_at")}
        return row | times | {"ended_at": ended and self.ago(ended)}


@pytest.fixture
def history(yardwatch, tmp_path):
    return Importer(yardwatch, tmp_path)
