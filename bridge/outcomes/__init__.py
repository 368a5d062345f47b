"""From the facts of a call to its outcome, and from that to the text of its result. Pure."""
