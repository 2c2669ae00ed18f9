"""How far back the market's figures look."""

from datetime import timedelta

HISTORY_WINDOW = timedelta(days=90)  # for time to go and the valuation
UNREAD_AFTER = timedelta(days=3)  # a car that we have not heard of for so long may well have sold
