"""Saving what a page downloads."""

import unicodedata
from itertools import count
from pathlib import Path

from playwright.async_api import Download as PlaywrightDownload
from playwright.async_api import Error

from bridge.base.errors import UsageError
from bridge.browser.failures import summary
from bridge.outcomes.types import Download
from bridge.storage.home import private_folder


async def save(download: PlaywrightDownload, folder: Path) -> Download:
    name, target = download.suggested_filename, None
    try:
        target = _reserve(private_folder(folder), name)
        await download.save_as(target)
        target.chmod(0o600)
        await download.delete()
    except (Error, OSError, UsageError) as error:
        if target:
            target.unlink(missing_ok=True)
        return Download(name, problem=summary(error))
    return Download(name, str(target))


def keep(name: str, content: bytes, folder: Path) -> Download:
    try:
        (target := _reserve(private_folder(folder), name)).write_bytes(content)
    except (OSError, UsageError) as error:
        return Download(name, problem=summary(error))
    return Download(name, str(target))


def _reserve(folder: Path, suggested: str) -> Path:
    """A new file in `folder`, whatever name the page suggests."""
    safe = "".join(c if c in "_.() -" or unicodedata.category(c)[0] in "LMN" else "_" for c in suggested)
    wanted = Path(safe[-60:].strip(". ") or "download")
    for n in count(1):
        target = folder / (wanted.name if n == 1 else f"{wanted.stem} ({n}){wanted.suffix}")
        try:
            target.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            continue
        break
    return target
