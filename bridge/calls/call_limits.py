"""The caps on one principal's calls."""

import math

import anyio

from bridge.config.settings import Settings
from bridge.outcomes import wording


class CallLimits:
    def __init__(self) -> None:
        self._calls_left, self._counted_at = math.inf, anyio.current_time()

    def admit(self, settings: Settings, in_flight: int) -> str:
        """Counts a new call, or says why there is no room for it."""
        if in_flight >= settings.max_calls_in_flight:
            return wording.over_cap("calls in flight", settings.max_calls_in_flight, "max_calls_in_flight")
        if rate := settings.max_calls_per_minute:
            now = anyio.current_time()
            left = min(rate, self._calls_left + (now - self._counted_at) * rate / 60)
            self._calls_left, self._counted_at = left - 1 if left >= 1 else left, now
            if left < 1:
                return wording.over_cap("calls a minute", rate, "max_calls_per_minute")
        return ""
