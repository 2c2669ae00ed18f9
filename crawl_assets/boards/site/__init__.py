"""The static site: a page, a CSV file and a JSON lines file for each board, and a front page."""
