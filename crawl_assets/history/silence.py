"""When a car that a history stops mentioning has lapsed. That it was not looked for proves nothing."""

from datetime import datetime
from itertools import pairwise

from crawl_assets.cadence import LAPSE_AFTER
from crawl_assets.history.entries import Says
from crawl_assets.history.tracks import Track
from crawl_assets.model import Listing, Status

LEAST_DAYS_MISSED = 5


class Silences:
    def __init__(self, tracks: list[Track], last_walked_whole: datetime | None) -> None:
        self._walked = last_walked_whole
        self._latest = max(each.entries[-1].at for each in tracks)
        # Some crawlers record only what changes. One that records a car unchanged records every sighting.
        repeats = {
            later.at.date()
            for track in tracks
            for earlier, later in pairwise(track.entries)
            if earlier.says is later.says is Says.READ and earlier.advert.car.price == later.advert.car.price
        }
        self._last_days_read = sorted(repeats)[-LEAST_DAYS_MISSED:]

    def lapse_of(self, track: Track, listing: Listing) -> datetime | None:
        due, last = listing.last_seen + LAPSE_AFTER, track.entries[-1].advert
        if self._walked and due <= self._walked:
            return due
        if last.listing_id or due > self._latest:
            return None
        # A row for a whole listing gives its last sighting.
        if any(each.says is Says.BEGAN for each in track.entries):
            return None if last.status is Status.LIVE else due
        missed = sum(day > listing.last_seen.date() for day in self._last_days_read)
        return due if missed >= LEAST_DAYS_MISSED else None
