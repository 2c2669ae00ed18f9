"""A full disk or a lost database in plain words. Neither is a site's fault, or a bug with a traceback."""

import errno
import sqlite3
from collections.abc import Iterator

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ACCESS = (errno.EROFS, errno.EIO, errno.EACCES)
_POSTGRES_DISK_FULL = "53100"
_CARRY_ON = "All that was committed is kept, and the next run carries on."


def outage_in(error: BaseException) -> str | None:
    """One line, if the error or one behind it is the disk's or the database's."""
    for each in reversed(list(_chain(error))):
        if isinstance(each, OSError) and each.errno in _NO_ROOM:
            where = f" at {each.filename}" if each.filename else ""
            return f"The disk is full{where} ({each.strerror}). Make room. {_CARRY_ON}"
        if _is_from_database(each):
            return f"{database_trouble(each)} {_CARRY_ON}"
    if isinstance(error, OSError) and error.errno in _NO_ACCESS and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    return None


def cause_of(error: BaseException) -> str:
    """The driver's first line. The others, and SQLAlchemy's own words, quote the statement and its values."""
    original = getattr(error, "orig", None) or error
    return " ".join(str(original).strip().partition("\n")[0].split())


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Clearing up after an outage fails too, so the last error is seldom the one that explains."""
    met = set()
    while error is not None and id(error) not in met:
        met.add(id(error))
        yield error
        within = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = within or error.__cause__ or error.__context__


def _is_from_database(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error):
        is_our_bug = getattr(error, "sqlite_errorname", "") == "SQLITE_ERROR"
        # A bare DatabaseError is a damaged file.
        return not is_our_bug and type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)
    # By name, so that SQLite's users never load the other driver. A dropped link may be a bare DatabaseError.
    names = [each.__name__ for each in type(error).__mro__ if each.__module__ == "psycopg2"]
    return "OperationalError" in names or names[:1] in (["InterfaceError"], ["DatabaseError"])


def database_trouble(error: BaseException) -> str:
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "pgcode", None) or ""
    if code in ("SQLITE_FULL", _POSTGRES_DISK_FULL):
        return f"The database's disk is full ({cause_of(error)}). Make room."
    if code.startswith("SQLITE_IOERR"):
        return f"The database's disk is full or failing ({cause_of(error)})."
    return f"The database cannot be reached or read ({cause_of(error)})."
