import subprocess
import sys

from resources.locks import Locks

HOLDER = """
import sys
from resources.database import Database
from resources.locks import Locks
from resources.settings import Settings
locks = Locks(Database(Settings.from_env()))
print(locks.try_acquire("crawl"), flush=True)
sys.stdin.read()
"""


def test_a_lock_excludes_others_until_it_is_released(either_store):
    with Locks(either_store) as first, Locks(either_store) as second:
        with first.holding("source", 1):
            assert not second.try_acquire("source", 1)
            assert second.try_acquire("source", 2)
        assert second.try_acquire("source", 1)


def test_a_lock_dies_with_its_holder(either_store):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder, Locks(either_store) as locks:
        assert holder.stdout.readline() == b"True\n"
        assert not locks.try_acquire("crawl")
        holder.kill()
        with locks.holding("crawl"), Locks(either_store) as others:
            assert not others.try_acquire("crawl")
