import re

from sqlalchemy import Engine, event

from tests.dealers import advert


def test_a_visit_reaches_the_history_only_through_its_own_source(watch):
    """Any other way, a pass would cost the square of the market's size."""
    dealer, statements = watch.crawled_dealer(), {}
    dealer.remove(1)
    dealer.add(advert(9))

    def note(connection, cursor, statement, values, context, many):
        if re.search(r"source_id = \?", statement) and not many:
            statements[statement] = values

    event.listen(Engine, "before_cursor_execute", note)
    try:
        watch.deep()
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    with watch.database.read() as connection:
        plans = [
            connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
            for sql, values in statements.items()
        ]
        steps = [
            step[3]
            for plan in plans
            for step in plan
            if re.search(r" (events|listings|pages|traversals)\b", step[3])
        ]
    assert any("events" in step for step in steps)
    assert [step for step in steps if not re.search(r"\((source_id|listing_id|id)=", step)] == []
