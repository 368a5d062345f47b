"""`webmcp_snapshot` and `webmcp_act`, which work on a page's elements."""
