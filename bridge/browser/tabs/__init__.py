"""Sites and their tabs: where each is, what it offers, and bringing it back when it is lost."""
