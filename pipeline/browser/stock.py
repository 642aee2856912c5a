"""The stored cells that can be replayed."""

import threading
from typing import Any

from pipeline.browser.jobs.replays import STORE_PATIENCE_SECONDS
from pipeline.browser.refusals import Refusal
from pipeline.cells import Cell
from pipeline.store.cell_record import CellRecord
from pipeline.store.paths import job_folder
from pipeline.store.settings import listing_order
from pipeline.store.store import Store
from pipeline.support.spelling import digest


class Stock:
    def __init__(self, location: str) -> None:
        self.location = location
        self.folders: list[str] = []
        """Those that held a record at the last look."""
        self._records: dict[str, CellRecord] = {}
        self._lock = threading.Lock()

    def look(self) -> dict[str, CellRecord]:
        """The newest record of each cell, by its id. A sweep may have added some since the last look."""
        with self._lock:
            records = Store(self.location, STORE_PATIENCE_SECONDS).records()
            self.folders = list(records)
            solo = [each for each in records.values() if each.games and each.identity.get("role") == ""]
            solo.sort(key=lambda each: listing_order(each.identity))
            self._records = {f"c{digest(each.identity)}": each for each in solo}
            return self._records

    def identity(self, id: str) -> dict[str, Any]:
        if not (record := self._records.get(id) or self.look().get(id)):
            raise Refusal(404, f"{self.location} has no such cell. Choose one from the list.")
        return record.identity

    def versions(self, cell: Cell) -> list[str]:
        """The cell's folders as they are now: one for each version of the code that has played it."""
        return Store(self.location, STORE_PATIENCE_SECONDS).folders(job_folder(cell))
