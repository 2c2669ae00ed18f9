"""A site's stock lists: finding them, reading their pages, and judging whether each is whole."""
