"""The one pipeline that every call takes. Start at `pipeline.py`."""
