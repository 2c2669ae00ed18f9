"""Loads a site's template and taught rules for a visit, and saves what the visit learnt."""

from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import version
from typing import Any

from sqlalchemy import Connection, bindparam, select

from crawl_assets.pages.site_reader import SiteReader, edition_of, shared
from crawl_assets.pages.template.learnt import Template
from crawl_assets.pages.template.rules import Rule
from crawl_assets.pages.template.text import TemplateText
from crawl_assets.store.tables.templates import taught_rules, templates
from crawl_assets.store.writing import upsert

_TEMPLATE = select(templates).where(templates.c.source_id == bindparam("source"))
_RULES = select(taught_rules).where(taught_rules.c.source_id == bindparam("source")).order_by("field")


@dataclass
class StoredSiteReader(SiteReader):
    stored: dict[str, Any] = field(default_factory=dict)  # its row, as it was loaded


def load_site_reader(connection: Connection, source_id: int) -> StoredSiteReader:
    taught = connection.execute(_RULES, {"source": source_id}).all()
    stored = dict(connection.execute(_TEMPLATE, {"source": source_id}).mappings().first() or {})
    site = StoredSiteReader(
        platform=stored.get("platform"),
        text=TemplateText(**stored.get("template_text") or {}),
        rules=[Rule(row.field, row.place, row.kind, row.nth) for row in taught],
        misses={row.field: row.misses for row in taught},
        stored=stored,
    )
    site.retaught = edition_of(site.rules) != (stored.get("edition") or "")
    if stored.get("learnt") and stored["release"] == _release():  # another release's judge may read otherwise
        site.design = stored["design"]
        site.template = shared(site.design, lambda: Template.from_json(stored["learnt"]))
    return site


def save_site_reader(connection: Connection, source_id: int, site: StoredSiteReader) -> None:
    row = {
        "source_id": source_id,
        "platform": site.platform,
        "design": site.design,
        "release": _release(),
        "learnt": site.template.to_json() if site.template else None,
        "template_text": asdict(site.text),
        "edition": edition_of(site.rules),
    }
    if row != site.stored:
        upsert(connection, templates, [row])
    for rule in site.rules:  # unless the operator has replaced it meanwhile
        same = [taught_rules.c[name] == value for name, value in asdict(rule).items()]
        counted = taught_rules.update().where(taught_rules.c.source_id == source_id, *same)
        connection.execute(counted.values(misses=site.misses[rule.field]))


@cache
def _release() -> str:
    return version("yardwatch")
