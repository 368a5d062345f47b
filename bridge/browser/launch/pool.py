"""Things that are opened for their first user and closed after their last: the driver, a browser, a context."""

from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import anyio
from anyio.abc import TaskGroup

from bridge.base.errors import innermost
from bridge.base.waiting import Signal

T = TypeVar("T")


@dataclass
class _Slot(Generic[T]):
    users: int = 0
    value: T | None = None
    error: BaseException | None = None
    # Shielded, so that closing happens in order, after the users have gone, even when the whole program is cancelled.
    life: anyio.CancelScope = field(default_factory=lambda: anyio.CancelScope(shield=True))


class Pool(Generic[T]):
    def __init__(self, tasks: TaskGroup, alive: Callable[[T], bool] = lambda _: True) -> None:
        self._tasks, self._alive = tasks, alive
        self._slots: dict[Hashable, _Slot[T]] = {}
        self._signal = Signal()

    def users(self, key: Hashable) -> int:
        return self._slots[key].users if key in self._slots else 0

    def key_of(self, value: T) -> Hashable:
        """The key of `value`, which the caller must be using."""
        return next(key for key, slot in self._slots.items() if slot.value is value)

    def values(self) -> list[T]:
        return [slot.value for slot in self._slots.values() if slot.value is not None and self._usable(slot)]

    @asynccontextmanager
    async def use(self, key: Hashable, opener: Callable[[], AbstractAsyncContextManager[T]]) -> AsyncIterator[T]:
        await self._signal.until(lambda: key not in self._slots or self._usable(self._slots[key]))
        if (slot := self._slots.get(key)) is None:
            slot = self._slots[key] = _Slot()
            self._tasks.start_soon(self._hold, key, slot, opener)
        slot.users += 1
        try:
            await self._signal.until(lambda: slot.value is not None or slot.error)
            if slot.error:
                raise slot.error
            assert slot.value is not None
            yield slot.value
        finally:
            slot.users -= 1
            if not slot.users and slot.value is None:
                slot.life.cancel()
            self._signal.fire()

    def _usable(self, slot: _Slot[T]) -> bool:
        return slot.users > 0 and not slot.error and (slot.value is None or self._alive(slot.value))

    async def _hold(self, key: Hashable, slot: _Slot[T], opener: Callable[[], AbstractAsyncContextManager[T]]) -> None:
        try:
            with slot.life:
                async with opener() as slot.value:
                    self._signal.fire()
                    await self._signal.until(lambda: not slot.users)
        except Exception as error:
            slot.error = innermost(error)
        finally:
            del self._slots[key]
            self._signal.fire()
