"""Other crawlers, set up to do Yardwatch's job on the practice web as well as they can.

Each runs as `python -m benchmarks.peers.NAME SITES OUT`. SITES is a JSON object from each site's sitemap URL
to its page style, and OUT gets a JSON line a car.
"""
