"""The bridge's own tools for opening, reading and navigating. Each module has one: schema, wording and action."""
