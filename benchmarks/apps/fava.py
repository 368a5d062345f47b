"""Fava: a Svelte application with routes, charts, long tables and completing fields."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.apps import installing
from benchmarks.apps.application import Application

_FURTHER_ROWS = """
2022-01-01 open Assets:Cash
2022-01-01 open Expenses:Books
2023-12-28 * "Bookshop" "An atlas"
  Expenses:Books  35.00 USD
  Assets:Cash
"""


class Fava(Application):
    name, version = "fava", "1.30.16"

    @classmethod
    def install(cls, cache: Path) -> Path:
        return installing.from_pypi(cache, cls.name, cls.version)

    @property
    def ledger(self) -> Path:
        return self.folder / "ledger.beancount"

    def prepare(self) -> Sequence[str]:
        dates = ["--date-begin=2022-01-01", "--date-end=2023-12-31", "--date-birth=1980-05-12"]
        self._variables["PYTHONHASHSEED"] = "0"
        example = self.run(str(self.installed / "bin/bean-example"), "--seed=1", *dates)
        self.ledger.write_text(example + (_FURTHER_ROWS if self.reordered else ""))
        return [str(self.installed / "bin/fava"), "--host=127.0.0.1", f"--port={self.port}", str(self.ledger)]
