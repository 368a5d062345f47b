"""What `doctor` finds wrong with a page or a site."""
