"""The operator's scripts that register tools in a page. Their tools are called as a site's own are."""
