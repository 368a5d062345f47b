from tests.runtime.conftest import app_url, issuer, team

__all__ = ["app_url", "issuer", "team"]
