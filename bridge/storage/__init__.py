"""Where the bridge keeps its files, and how they are written."""
