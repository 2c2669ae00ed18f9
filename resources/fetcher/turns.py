from resources.fetcher.throttle import MOST_IN_FLIGHT

__all__ = ["MOST_IN_FLIGHT"]
