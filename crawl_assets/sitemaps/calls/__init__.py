"""Stock that a site's scripts fetch: learning the call in a browser, and repeating it without one."""
