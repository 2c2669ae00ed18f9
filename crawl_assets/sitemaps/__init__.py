"""From robots.txt to URLs: sitemaps, stock lists, and which URLs are cars'. See docs/crawling.md."""
