"""What a site answered."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Reply:
    url: str  # where the redirects ended; without any, the URL exactly as it was asked for
    status: int
    body: bytes = field(default=b"", repr=False)  # unpacked
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    redirects: tuple[tuple[int, str], ...] = ()  # each status, and the URL that it moved to
