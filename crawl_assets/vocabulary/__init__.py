"""The trade's words, declared once for pages, feeds and search."""
