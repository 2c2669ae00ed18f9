"""Saved pages with a manifest of what each should give. Shared with benchmarks/accuracy.py."""

import json
from dataclasses import dataclass
from pathlib import Path

from crawl_assets.vocabulary.makes import name_key

KM_IN_A_MILE = 1.609344
MAIN_FIELDS = ("year", "make", "model", "price", "odometer_km")
FIELDS = (*MAIN_FIELDS, "currency", "vin", "stock_number")


@dataclass(frozen=True)
class LabelledPage:
    file: Path
    url: str | None
    kind: str
    right_values: dict[str, list]  # any one of them is right

    @property
    def verdict(self):
        return self.kind if self.kind in ("vehicle", "sold", "blocked") else "not_vehicle"

    def is_right(self, field, value):
        """Case and punctuation aside."""
        return name_key(str(value)) in [name_key(str(each)) for each in self.right_values[field]]


def labelled_pages(folder):
    entries = map(json.loads, (folder / "manifest.jsonl").read_text(encoding="utf-8").splitlines())
    return [
        LabelledPage(
            folder / entry["file"], entry.get("url", ""), entry["kind"], _right_values(entry["expect"] or {})
        )
        for entry in entries
    ]


def _right_values(expected):
    values = {field: each if isinstance(each, list) else [each] for field, each in expected.items()}
    factor = KM_IN_A_MILE if expected.get("odometer_unit") == "mi" else 1
    values["odometer_km"] = [each and round(each * factor) for each in values.get("odometer", [None])]
    return {field: values.get(field, [None]) for field in FIELDS}
