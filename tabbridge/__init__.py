"""Use the WebMCP tools of a web page from Python.

```python
with tabbridge.open("https://example.com") as page:
    print(page.call("search", {"query": "tea"}).data)
```

`async with` gives the same page, with methods to await.
"""

from bridge import __version__
from bridge.base.errors import BridgeError as Error
from bridge.base.errors import BrowserError, UsageError
from tabbridge._async import AsyncPage
from tabbridge._opening import Opening, open  # noqa: A004
from tabbridge._sync import Page
from tabbridge._values import Change, Question, Result, Tool

__all__ = [
    "AsyncPage",
    "BrowserError",
    "Change",
    "Error",
    "Opening",
    "Page",
    "Question",
    "Result",
    "Tool",
    "UsageError",
    "__version__",
    "open",
]
