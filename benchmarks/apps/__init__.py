"""Whole jobs in real applications, beside @playwright/mcp."""
