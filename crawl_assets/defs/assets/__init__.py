"""`sources`, then `sitemaps`, then `listings`, then the boards."""
