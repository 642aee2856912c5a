"""A fleet that a person is drawing: whether it is legal so far, a random one, and what it costs each strategy."""

import secrets
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import Field

from pipeline.browser import exports, offers, shapes
from pipeline.browser.collection import ID
from pipeline.browser.jobs import tryouts
from pipeline.browser.levels import TRIED_FIRST, TRIED_LAST
from pipeline.browser.refusals import Refusal
from pipeline.browser.site import Body, Here, LayoutText, Name, Site, readings_of, readying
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


@router.get("/plan")
def plan(site: Here, rules: Name) -> dict[str, Any]:
    """Returns the strategies to try a layout against, in order, and a sweep that has the user's own among them."""
    playable = offers.strategies(menu := site.menu, menu.rules(rules))
    names = [each["name"] for each in playable]
    swept = [*(name for name in TRIED_FIRST if name in names), *(each["name"] for each in playable if each["own"])]
    keys = f"strategy={','.join(dict.fromkeys(swept))}", "placement=file", "placement.path=layout.csv"
    return {
        "strategies": list(dict.fromkeys([*swept, *sorted(names, key=TRIED_LAST.__contains__)])),
        "command": exports.command(menu.rules(rules), "sweep", *keys),
    }


@router.get("/layout.csv")
def as_file(site: Here, rules: Name, layout: LayoutText, rolled: bool = False) -> Response:
    owners = {"mine": ""} if rolled else None
    return exports.download("layout.csv", exports.layouts_file(site.menu.rules(rules), {"mine": layout}, owners))
