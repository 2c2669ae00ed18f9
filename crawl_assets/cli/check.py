"""`yardwatch check`: evaluates every integrity rule."""

import typer

from crawl_assets.cadence import timetable
from crawl_assets.cli.output import Format, FormatOption, print_rows
from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.messages import shortened
from crawl_assets.integrity.rules import evaluate
from crawl_assets.store.opening import open_store
from resources.plain_text import plain
from resources.settings import Settings

app = typer.Typer(add_completion=False)

COLUMNS = (
    *("rule", "passed", "severity", "offenders", "summary"),
    *("deadline", "worst_age_hours", "headroom_hours", "advice", "muted", "remedies"),
)


@app.command()
def check(output: FormatOption = Format.TABLE) -> None:
    """Evaluate every integrity rule, changing and sending nothing. Exits 1 if an error-level rule fails."""
    settings = Settings.from_env()
    timetable(settings)  # a refusal comes before the database is touched
    with open_store(settings) as database:
        findings = evaluate(database, settings)
    rows = [{column: getattr(finding, column) for column in COLUMNS} for finding in findings]
    if output is Format.TABLE:
        for row in rows:
            row["passed"] = "muted" if row["passed"] and row["muted"] else row["passed"]
    print_rows(rows, COLUMNS, output, brief=("rule", "passed", "severity", "headroom_hours", "summary"))
    failing = [finding for finding in findings if not finding.passed]
    if output is Format.TABLE:
        for finding in failing:
            _print_offenders(finding)
    if any(finding.severity == "error" for finding in failing):
        raise typer.Exit(1)


def _print_offenders(finding: Finding) -> None:
    print(f"\n{finding.rule} (next: {finding.advice})")
    for name in shortened(finding.offenders):
        print(plain(f"  {name}: {finding.notes[name]}" if name in finding.notes else f"  {name}"))
    print(*finding.remedies, sep="\n")
