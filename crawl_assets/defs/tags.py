"""The tags on our runs. The UI's list of runs can be filtered by each."""

JOB = "yardwatch/job"  # `dagster.yaml` limits crawls by it
DATABASE = "yardwatch/database"  # tells our runs from those of another database with the same Dagster home
PASS = "yardwatch/pass"  # what kind of pass a crawl was: deep, rotation or rerun
SOURCE = "yardwatch/source"
