"""Are the boards being published?"""

from sqlalchemy import func, select

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey
from crawl_assets.store.tables import publications, sources

_PUBLISHED = select(publications)
_INSTALLED = select(func.min(sources.c.added_at))


def board_freshness(survey: Survey, deadline: Deadline) -> Result:
    published = {row.board: row.at for row in survey.connection.execute(_PUBLISHED)}
    installed = None if published.keys() >= set(BOARD_NAMES) else survey.connection.scalar(_INSTALLED)
    waiting = {
        board: survey.believed(since) for board in BOARD_NAMES if (since := published.get(board, installed))
    }
    late = survey.late(waiting, deadline)
    return Result(
        f"{len(late)} of {len(BOARD_NAMES)} boards are overdue for publication.",
        late,
        waiting,
        {
            board: f"published {survey.local(published[board])}" if board in published else "never published"
            for board in waiting
        },
    )
