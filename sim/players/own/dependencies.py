"""Finds what a user's code depends on, in a trial game, and holds it to that in every later game.

Its helpers and the files that it reads can be seen, and then count in its fingerprint. A library that is not listed
here might consult a file, a variable or a server unseen, so the stored games of such code are checked before use.
"""

import os
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache

from sim.errors import PlayerError
from sim.own_code import Helper, OwnCode
from sim.players.own.importing import OwnModules
from sim.players.own.reading import digest_of, is_in_project, noting_reads

_SELF_CONTAINED = frozenset(
    """__future__ abc array bisect builtins cloudpickle collections contextlib copy copyreg csv dataclasses decimal
    enum fractions functools heapq io itertools json math numba numbers numpy operator random re sim statistics
    string sys time types typing""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Found:
    helpers: tuple[Helper, ...]
    files: tuple[str, ...]
    """The paths of those that it read in the project."""
    other_files: tuple[str, ...]
    uses_other_libraries: bool


@dataclass(frozen=True)
class Expected:
    """What the code may read, once it has had its trial game."""

    files: tuple[tuple[str, str | None], ...]
    """Each one's path, and its digest unless any content will do."""
    is_complete: bool
    """Whether this is taken to be all that it depends on. If not, it may read other files outside the project."""


class Watcher:
    """Watches one loading of the code."""

    def __init__(self, code: OwnCode) -> None:
        self._code, self.modules = code, OwnModules(code)
        self._reads: set[str] = set()

    @contextmanager
    def watching(self, expected: Expected | None) -> Iterator[None]:
        """Runs the code in its folder, with its modules. In a trial nothing is expected, and so nothing is refused."""
        reads: set[str] = set()
        is_elsewhere = self._code.debug and os.path.realpath(self._code.folder) != os.getcwd()
        with chdir(self._code.folder) if is_elsewhere else nullcontext(), self.modules.active(), noting_reads(reads):
            yield
        if expected is None:
            self._reads |= reads
        else:
            self._check(reads, expected)

    def found(self) -> Found:
        with self.modules.active():
            libraries = self.modules.follow_imports()
        helpers = tuple(sorted(self.modules.helpers.values()))
        code = replace(self._code, helpers=helpers)
        reads = sorted(self._reads - {code.located(path) for path in (code.path, *(each.path for each in helpers))})
        files = tuple(path for path in reads if is_in_project(code, path))
        others = tuple(path for path in reads if path not in files)
        return Found(helpers, files, others, not libraries <= _SELF_CONTAINED)

    def _check(self, reads: set[str], expected: Expected) -> None:
        code, digests = self._code, dict(expected.files)
        for name in sorted(self.modules.helpers.keys() - {helper.name for helper in code.helpers}):
            raise PlayerError(
                f"{code.name} imports {name} only in some games, and in a way that can't be seen beforehand. "
                f"Add `import {name}` at the top of the file."
            )
        for path in sorted(path for path in reads if not path.endswith(".py")):  # Tracebacks and warnings read those.
            shown = path.removeprefix(os.path.join(code.folder, ""))
            if path not in digests and (expected.is_complete or is_in_project(code, path)):
                raise PlayerError(
                    f"{code.name} reads {shown} only in some games, so a change to that file would go unnoticed. "
                    "Read it in `prepare`, or make its name a setting and list that under `files:`."
                )
            if digests.get(path) not in (None, digest_of(path)):
                raise PlayerError(
                    f"{shown}, which {code.name} reads, changed during the run. Run the command again. To be free to "
                    "change it meanwhile, make its name a setting and list that under `files:`."
                )


watcher_of = lru_cache(maxsize=16)(Watcher)
