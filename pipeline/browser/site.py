"""What every route shares, and the types of what a request may say."""

import secrets
import unicodedata
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fastapi import Depends, Path, Request
from pydantic import BaseModel, ConfigDict, Field

from pipeline.browser.changes import NO_CHANGES, RuleChanges
from pipeline.browser.collection import ID, STALE, Collection
from pipeline.browser.menu import Menu, Menus
from pipeline.browser.refusals import Refusal
from pipeline.browser.sessions import Session, now
from pipeline.browser.stock import Stock
from pipeline.browser.workers import Workers
from pipeline.cells import Cell
from pipeline.parts import Part

LONGEST_NAME = 40
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
Id = Annotated[str, Path(pattern=f"^{ID}$")]
Name = Annotated[str, Field(max_length=255)]
Exponent = Annotated[str | None, Field(pattern=r"^(inf|[0-9]{1,6}(\.[0-9]{1,6})?)$")]
LayoutText = Annotated[str, Field(max_length=200)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Step(Body):
    step: int


class Opening(Body):
    strategy: Name
    exponent: Exponent = None
    rules: Name
    player: str = Field("", max_length=LONGEST_NAME)


@dataclass(frozen=True)
class Site:
    menus: Menus
    collection: Collection
    stock: Stock
    workers: Workers
    effort: float

    @property
    def menu(self) -> Menu:
        return self.menus.current()

    def open(self, opening: Opening, changes: RuleChanges = NO_CHANGES, **more: Any) -> Session:
        if any(map(_is_unprintable, player := " ".join(opening.player.split()))):
            raise Refusal(422, "The name has characters that can't be printed. Take them out.")
        session = Session(
            id=secrets.token_hex(8),
            began=now(),
            player=player,
            strategy=opening.strategy,
            exponent=opening.exponent,
            rules_name=opening.rules,
            rules=changes.applied_to(self.menu.rules(opening.rules)),
            changes=changes,
            seed=secrets.randbits(63),
            **more,
        )
        self.cell(session)  # What can't be played is not kept.
        return self.collection.add(session)

    def session(self, id: str, kind: str, step: int | None = None) -> Session:
        """Reads a session. A request that means to change it gives the `step` that it follows."""
        if (session := self.collection.read(id)).kind != kind:
            raise Refusal(404, "That game belongs on another page. Collect lists them all.")
        if step not in (None, session.step):
            raise Refusal(409, STALE)
        return session

    def cell(self, of: Session) -> Cell:
        return replace(self.menu.cell(of.strategy, of.exponent, of.rules, of.placement), seed=of.seed, series=of.length)


def _is_unprintable(character: str) -> bool:
    """Joiners, which emoji and Persian need, are fine. What turns the rest of a line around is not."""
    return unicodedata.category(character) in ("Cc", "Cs") or unicodedata.bidirectional(character) in _REORDERING


def _site(request: Request) -> Site:
    return request.app.state.site


Here = Annotated[Site, Depends(_site)]


def worker_of(cell: Cell) -> tuple[str, ...]:
    """Strategies that share their code share a worker, and a user's code holds up only the games that it is in."""
    return (
        *(each.module for each in cell.strategy.players),
        *([cell.placement.module] if cell.placement.own else []),
        *readings_of(cell.strategy, cell.placement),
    )


def readings_of(*parts: Part | None) -> set[str]:
    """Goes into a worker's name, so that each reading of the user's files gets a new process."""
    return {code.run_id for part in parts if part for code in part.own_codes}


def readying(name: str) -> str:
    return f"Waiting for {name}. The first time, it has to be compiled, which can take a minute or two."
