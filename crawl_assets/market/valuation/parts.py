"""What moves an estimate away from the price of a typical car of its model."""

from enum import IntEnum

import numpy as np

from crawl_assets.market.valuation.ridge import Floats

PARTS = ["typical", "for_age", "for_distance", "for_badge", "for_rest"]  # which add up to the estimate


class Part(IntEnum):
    AGE = 0
    DISTANCE = 1
    BADGE = 2
    REST = 3


def in_dollars(steps: Floats, estimates: Floats) -> Floats:
    """`PARTS`, from the typical price and the price after each part but the last."""
    return np.diff(np.column_stack([steps.round(-1), estimates]), prepend=0)
