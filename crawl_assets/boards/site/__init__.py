"""The static site: a front page, a search, a car's view, and a page and two downloads for each board."""
