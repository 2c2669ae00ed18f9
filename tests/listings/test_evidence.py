import os
from dataclasses import replace
from random import Random

from crawl_assets.listings.evidence import Evidence


def test_the_oldest_unread_pages_give_way_before_any_that_caused_a_delisting(settings):
    evidence = Evidence(replace(settings, evidence_mb=0.035))
    copies = [("gone", "/1"), ("unread", "/2"), ("unread", "/3"), ("gone", "/4")]
    for age, (shelf, url) in enumerate(copies):
        evidence.keep(shelf, 1, url, Random(age).randbytes(10_000))
        os.utime(evidence.path(shelf, 1, url), (age, age))
    assert [evidence.path(shelf, 1, url).exists() for shelf, url in copies] == [True, False, True, True]
