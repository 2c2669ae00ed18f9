"""A page's tree as pieces of text, each with its place in the page."""
