"""What we ask of a site, and what it answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Call:
    """A request that is more than a URL, such as the one that a site's script makes for its stock."""

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = field(default=b"", repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    url: str  # where the redirects ended; without any, the URL exactly as it was asked for
    status: int
    body: bytes = field(default=b"", repr=False)  # unpacked
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    redirects: tuple[tuple[int, str], ...] = ()  # each status, and the URL that it moved to
    # By lower-case name. A header that was sent several times has a line for each.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def reason(self) -> str | None:
        """The code in crawl_assets.reasons for a status that refuses us or fails."""
        if self.status == 429:
            return "rate_limited"
        if self.status in (401, 403):
            return "blocked"
        return "server_error" if self.status >= 500 else None
