"""Files that go to a page, and the downloads and large results that come back."""
