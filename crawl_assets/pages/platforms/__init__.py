"""The platforms that Australian sites are built on, a file each."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from crawl_assets.pages.template.rules import Rule


@dataclass(frozen=True, slots=True)
class Platform:
    name: str
    signs: tuple[str, ...]  # any one, in a car's page or its address, gives the platform away
    rules: tuple[Rule, ...] = ()  # for fields that the judge leaves unread


@cache
def platforms() -> dict[str, Platform]:
    found = [import_module(f"{__name__}.{module.name}").PLATFORM for module in iter_modules(__path__)]
    return {platform.name: platform for platform in found}


def platform_of(source: bytes, url: str | None) -> str | None:
    for name, platform in platforms().items():
        if any(sign in (url or "") or sign.encode() in source for sign in platform.signs):
            return name
    return None
