"""Stored games, shot by shot."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query

from pipeline.browser import offers
from pipeline.browser.jobs import replays
from pipeline.browser.labels import label, shooter
from pipeline.browser.site import Exponent, Here, Name, Site, readings_of, readying
from pipeline.parts import Part
from sim.rules import Rules

CellId = Annotated[str, Path(pattern="^c[0-9a-f]{16}$")]
router = APIRouter(prefix="/cells")


@router.get("")
def cells(site: Here) -> dict[str, Any]:
    """A cell's `rules` is an index into `beside`, which has the strategies that can play under each set of rules."""
    records = site.stock.look()
    menu = site.menus.current(site.stock.folders)
    rules = {id: Rules.from_identity(each.identity["rules"]) for id, each in records.items()}
    rule_sets = list(dict.fromkeys(rules.values()))
    listed = [
        {"id": id, "label": label(menu, each.identity), "games": each.games, "rules": rule_sets.index(rules[id])}
        for id, each in records.items()
    ]
    beside = [offers.strategies(menu, each) for each in rule_sets]
    return {"store": site.stock.location, "cells": listed, "beside": beside}


@router.get("/{id}/{game}")
def whole_game(
    site: Here,
    id: CellId,
    game: Annotated[str, Path(max_length=12)],
    beside: Name | None = None,
    exponent: Exponent = None,
) -> dict[str, Any]:
    cell = site.menu.stored(site.stock.identity(id))
    if cell.strategy.own_codes or cell.placement.own:  # It may have been swept again since the page was loaded.
        site.menus.current(site.stock.versions(cell))
    source, other, meanwhile = _chosen(site, id, beside, exponent)
    found = site.workers.result(_worker(source, other), meanwhile, replays.whole_game, source, game, other)
    return found | {"shooters": [shooter(site.menu, part.identity) for part in (source.cell.strategy, other) if part]}


@router.get("/{id}/{game}/heat")
def heat(
    site: Here,
    id: CellId,
    game: Annotated[int, Path(ge=0)],
    after: Annotated[int, Query(ge=0)],
    code: Name,
    beside: Name | None = None,
    exponent: Exponent = None,
) -> dict[str, Any]:
    source, other, meanwhile = _chosen(site, id, beside, exponent)
    return {
        "shades": site.workers.result(_worker(source, other), meanwhile, replays.heat, source, code, game, other, after)
    }


def _worker(source: replays.Source, other: Part | None) -> tuple[str, ...]:
    return "replays", *readings_of(source.cell.strategy, source.cell.placement, other)


def _chosen(site: Site, id: str, beside: str | None, exponent: str | None) -> tuple[replays.Source, Part | None, str]:
    menu, identity = site.menu, site.stock.identity(id)
    cell = menu.stored(identity)
    other = menu.cell(beside, exponent, cell.rules).strategy if beside else None
    names = dict.fromkeys(part.name for part in (cell.strategy, other) if part)
    return replays.Source(site.stock.location, cell, label(menu, identity)), other, readying(" and ".join(names))
