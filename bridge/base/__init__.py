"""Small parts that every layer uses. None of them knows of a browser, a tool or a call."""
