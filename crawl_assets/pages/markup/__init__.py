"""A page's bytes as pieces of text, each with its place in the page, and scripts."""
