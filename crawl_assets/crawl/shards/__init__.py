"""A pass divided by host: each shard is one process's event loop, running many visits at once."""
