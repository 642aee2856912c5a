"""The folder of sessions, with a file for each. Every change is on disk before it is answered."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from pipeline.browser.refusals import Refusal
from pipeline.browser.sessions import FORMAT, Session

MOST_SESSIONS = 10_000
ID = "[0-9a-f]{16}"
_LOCK_SECONDS = 10
STALE = "This game has moved on since the page last showed it, perhaps in another tab. Nothing was changed."


class Collection:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _ids(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.json") if re.fullmatch(ID, path.stem))

    def read(self, id: str) -> Session:
        path = self.folder / f"{id}.json"
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            raise Refusal(404, f"There is no such game in {self.folder}. Start a new one.") from None
        except OSError as error:
            raise Refusal(500, f"Can't read {path}: {error.strerror}.") from None
        with suppress(ValueError, TypeError, KeyError):
            if (found := json.loads(content)["format"]) > FORMAT:
                raise Refusal(422, f"{path} has format {found}, and this release reads up to {FORMAT}. Upgrade it.")
            if (session := Session.model_validate_json(content)).id == id:
                return session
        raise Refusal(422, f"{path} is damaged or renamed. Put it back as it was, or delete it.")

    def everything(self) -> tuple[list[Session], list[str]]:
        """Returns the sessions, oldest first, and what is wrong with any that can't be read."""
        sessions, faults = [], []
        for id in self._ids():
            try:
                sessions.append(self.read(id))
            except Refusal as refusal:
                faults.append(refusal.message)
        return sorted(sessions, key=lambda each: each.began), faults

    def add(self, session: Session) -> Session:
        with self._writing():
            if len(self._ids()) >= MOST_SESSIONS:
                raise Refusal(422, f"{self.folder} is at its limit of {MOST_SESSIONS:,}. Give web another collection=.")
            return self._write(session)

    def advance(self, session: Session) -> Session:
        """Saves a session's next step, unless another request has taken the same step."""
        with self._writing():
            if self.read(session.id).step != session.step - 1:
                raise Refusal(409, STALE)
            return self._write(session)

    def _write(self, session: Session) -> Session:
        (draft := self.folder / ".draft").write_text(session.model_dump_json(), encoding="utf-8")
        draft.replace(self.folder / f"{session.id}.json")
        return session

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock", _LOCK_SECONDS):
                yield
        except OSError as error:
            cause = error.strerror or "another server holds it"
            raise Refusal(500, f"Can't save the game in {self.folder}: {cause}. Mend that, and try again.") from None
