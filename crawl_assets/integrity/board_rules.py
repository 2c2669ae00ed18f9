"""Are the boards being published?"""

from sqlalchemy import select

from crawl_assets.boards.catalogue import BOARD_NAMES
from crawl_assets.cadence import Deadline
from crawl_assets.integrity.survey import Result, Survey
from crawl_assets.store.tables import publications


def board_freshness(survey: Survey, deadline: Deadline) -> Result:
    published = {row.board: row.at for row in survey.connection.execute(select(publications))}
    since = {board: published.get(board, survey.installed_at) for board in BOARD_NAMES}
    waiting = {board: survey.believed(at) for board, at in since.items() if at}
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
