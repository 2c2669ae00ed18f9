import signal
import subprocess
import threading

from tests.endurance.kills import YARDWATCH
from tests.webserver import Raw


def test_a_pass_that_is_told_to_stop_stops_and_keeps_what_it_has_read(watch):
    dealer, asked = watch.dealer(), threading.Event()

    def hang_from_the_second(request):
        if len({*dealer.site.paths} & {*dealer.cars}) == 1:
            return dealer.cars[request.path].html()
        asked.set()
        return dealer.site.closing.wait() and Raw()

    dealer.site.routes |= dict.fromkeys(dealer.cars, hang_from_the_second)
    with subprocess.Popen([*YARDWATCH, "run", "deep"], stderr=subprocess.PIPE, text=True) as process:
        assert asked.wait(120)
        process.send_signal(signal.SIGTERM)
        said = process.communicate()[1]
    assert (process.returncode, said.count("\n"), "interrupted" in said) == (1, 1, True)
    assert (len(watch.listings()), watch.rows("passes")[0].finished_at) == (1, None)


def test_reread_reads_every_live_page_without_validators(watch, yardwatch):
    dealer = watch.crawled_dealer(3)
    assert "3 of 3 pages" in yardwatch("run", "deep", "--source", dealer.key, "--reread").err
    assert not any(each.headers["If-None-Match"] for each in dealer.site.requests if each.path in dealer.cars)
