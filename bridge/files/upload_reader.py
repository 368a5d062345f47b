"""Reading a call's files once, so that what a person is asked about is what goes."""

from collections.abc import Sequence

import anyio

from bridge.base import limits
from bridge.catalog.schemas.arguments import ArgumentError
from bridge.files.upload_folder import UploadFolder
from bridge.files.uploads import NO_FOLDER, Upload


class Uploads:
    def __init__(self, folder: UploadFolder | None) -> None:
        self.folder = folder
        self._held: dict[str, int] = {}
        self._reading = anyio.Lock()

    async def take(self, call: str, paths: Sequence[tuple[str, str]]) -> tuple[Upload, ...]:
        """They count against the limit until `release`. Raises ArgumentError."""
        if not paths:
            return ()
        if self.folder is None:
            raise ArgumentError(f"{paths[0][0]} takes files, and {NO_FOLDER}")
        files: list[Upload] = []
        async with self._reading:
            self._held[call] = 0
            for argument, path in paths:
                left = limits.UPLOAD_BYTES - sum(self._held.values())
                files.append(await anyio.to_thread.run_sync(self.folder.read, argument, path, left))
                self._held[call] += len(files[-1].content)
        return tuple(files)

    def release(self, call: str) -> None:
        self._held.pop(call, None)
