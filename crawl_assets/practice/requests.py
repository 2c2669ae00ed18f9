"""What a practice site is asked."""

from dataclasses import dataclass
from urllib.parse import parse_qsl


@dataclass(frozen=True, slots=True)
class Request:
    target: str
    known_etag: str | None = None
    authorization: str | None = None
    body: bytes = b""

    @property
    def path(self) -> str:
        return self.target.partition("?")[0].partition(";")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2]))


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
