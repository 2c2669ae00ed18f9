"""Car pages in the manner of dealers' platforms, one file a style."""
