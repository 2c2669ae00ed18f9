"""The crawl: the queue, one source's visit, and the shards that share the work."""
