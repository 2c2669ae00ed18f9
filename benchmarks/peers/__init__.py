"""Other crawlers, set up to do Yardwatch's job on the replayed yards as well as they can.

Each runs as `python -m benchmarks.peers.NAME SITES OUT`. SITES is a JSON object from each yard's sitemap URL
to the real site whose pages it has, and OUT gets a JSON line a car.
"""
