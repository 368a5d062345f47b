"""The tools of a page: a site's own, an adapter's, and those made from ordinary forms."""
