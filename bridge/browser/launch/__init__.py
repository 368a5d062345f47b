"""Starting a browser or connecting to one, here or on a Playwright server."""
