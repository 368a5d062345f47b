"""Saved tools: recording the steps that an agent takes, `webmcp_save_tool`, and a call to such a tool."""
