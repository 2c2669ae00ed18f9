"""What `workspace.yaml` loads."""

from crawl_assets.defs.assembly import defs

__all__ = ["defs"]
