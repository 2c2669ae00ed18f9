"""What a practice site has been asked."""

from dataclasses import dataclass


@dataclass(slots=True)
class Traffic:
    requests: int = 0
    not_modified: int = 0
    scripts: int = 0  # which only a browser asks for
    most_in_flight: int = 0  # a lower bound, unless replies are delayed by `latency` or a slow fault
