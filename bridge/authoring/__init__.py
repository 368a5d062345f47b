"""For people who build WebMCP sites: `doctor`, crawls, suites and `ask`."""
