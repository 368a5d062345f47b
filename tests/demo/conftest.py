from tests.console.conftest import device, operators_browser, page

__all__ = ["device", "operators_browser", "page"]
