"""`sources`, then `sitemaps`, then `listings`, then `source_health` and the boards."""
