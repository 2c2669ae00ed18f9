"""Times for the site's scripts: minutes on the market's wall clock, whatever zone the reader is in."""

from datetime import tzinfo

import pandas as pd


def with_minutes(rows: pd.DataFrame, zone: tzinfo) -> pd.DataFrame:
    times = [str(name) for name, kind in rows.dtypes.items() if isinstance(kind, pd.DatetimeTZDtype)]
    local = {name: rows[name].dt.tz_convert(zone).dt.tz_localize(None) for name in times}
    return rows.assign(
        **{name: (at - pd.Timestamp(0)).dt.total_seconds() // 60 for name, at in local.items()}
    )
