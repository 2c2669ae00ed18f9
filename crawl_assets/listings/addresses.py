"""What stays of a car's URL when a site varies it."""

import re

_PARAMETERS = re.compile(r";[^/?#]*=[^/?#]*|\?[^#]*")
_SCHEME = re.compile(r"^https?://(www\.)?", re.IGNORECASE)
_ID = re.compile(r"(?<![0-9])(?!(?:19|20)[0-9]{2}(?![0-9]))[0-9]{4,}")


def plain(url: str) -> str:
    """Without what sites seldom mean: the scheme, www and a last slash."""
    return _SCHEME.sub("", url).replace("/?", "?").removesuffix("/")


def path_of(url: str) -> str:
    return plain(_PARAMETERS.sub("", url)).partition("/")[2]


def layout_of(url: str) -> tuple[list[str], int]:
    """Its first folder, if it has one, and its depth."""
    folders = path_of(url).split("/")[:-1]
    return folders[:1], len(folders)


def domain_of(url: str) -> str:
    return plain(url).partition("/")[0].partition("?")[0].lower()


def has_parameters(url: str) -> bool:
    return _PARAMETERS.search(url) is not None


def form_of(url: str) -> str:
    """Without the values of its parameters."""
    return re.sub(r"=[^&;/?#]*", "", plain(url))


def ids_of(text: str) -> frozenset[str]:
    """The numbers in a URL or a label that may be a car's, which a new URL for it usually keeps."""
    return frozenset(_ID.findall(re.sub("^https?://[^/]*", "", text)))


def name_of(url: str) -> str:
    """What a site keeps when it puts one car under several folders: its id, or else its slug."""
    return " ".join(sorted(ids_of(url))) or plain(url).rpartition("/")[2]
