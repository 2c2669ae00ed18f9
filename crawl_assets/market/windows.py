"""How far back the market's figures look."""

from datetime import timedelta

HISTORY_WINDOW = timedelta(days=90)  # for time to go and the valuation
