"""Taking a snapshot of a page's elements, and acting on one."""
