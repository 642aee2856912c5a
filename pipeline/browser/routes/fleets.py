"""A fleet that a person is drawing: whether it is legal so far, a random one, and what it costs each strategy."""

import secrets
import shlex
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import Field

from pipeline.browser import shapes
from pipeline.browser.collection import ID
from pipeline.browser.exports import download, layouts_file
from pipeline.browser.jobs import tryouts
from pipeline.browser.refusals import Refusal
from pipeline.browser.site import Body, Here, LayoutText, Name, Site, readings_of, readying
from pipeline.cells import typed_rules
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.rules import MAX_SHIPS, MAX_SIDE, Position, Rules, layout_text

router = APIRouter(prefix="/fleets")


class Ship(Body):
    row: int = Field(ge=-MAX_SIDE, le=MAX_SIDE)
    column: int = Field(ge=-MAX_SIDE, le=MAX_SIDE)
    vertical: bool


class Table(Body):
    """A match keeps the rules that it began with."""

    rules: Name = ""
    match: Annotated[str, Field(pattern=f"^{ID}$")] | None = None

    def played_under(self, site: Site) -> Rules:
        return site.session(self.match, "match").rules if self.match else site.menu.rules(self.rules)


class Draft(Table):
    ships: list[Ship | None] = Field(max_length=MAX_SHIPS)


@router.post("/check")
def check(site: Here, draft: Draft) -> dict[str, Any]:
    rules, placed = draft.played_under(site), dict[int, Position]()
    if len(draft.ships) != len(rules.fleet):
        raise Refusal(422, f"The layout has {len(draft.ships)} ships, but the fleet has {len(rules.fleet)}.")
    for number, ship in enumerate(draft.ships):
        if ship:
            position = Position(ship.row, ship.column, rules.fleet[number], ship.vertical)
            rules.check_ship(number, position, placed)
            placed[number] = position
    return {"layout": layout_text(list(placed.values())) if all(draft.ships) else None}


@router.post("/roll")
def roll(site: Here, table: Table) -> dict[str, Any]:
    rules = table.played_under(site)
    return {"ships": shapes.of_layout(rules.decode(dealt(rules)(stream(secrets.token_hex(16)), 0, 1)[0]))}


@router.get("/cost")
def cost(site: Here, rules: Name, layout: LayoutText, strategy: Name) -> dict[str, Any]:
    cell = site.menu.cell(strategy, None, site.menu.rules(rules))
    worker = ("tryouts", *readings_of(cell.strategy))
    return site.workers.result(worker, readying(strategy), tryouts.tried, cell, cell.rules.parse_layout(layout))


@router.get("/command")
def command(site: Here, rules: Name) -> dict[str, Any]:
    keys = ["strategy=weighted,density,posterior,robust", "placement=file", "placement.path=layout.csv"]
    return {"command": shlex.join(["python", "-m", "pipeline", "sweep", *keys, *typed_rules(site.menu.rules(rules))])}


@router.get("/layout.csv")
def as_file(site: Here, rules: Name, layout: LayoutText, rolled: bool = False) -> Response:
    owners = {"mine": ""} if rolled else None
    return download("layout.csv", layouts_file(site.menu.rules(rules), {"mine": layout}, owners))
