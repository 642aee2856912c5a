"""Stored games, shot by shot."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query

from pipeline.browser.jobs import replays
from pipeline.browser.labels import label
from pipeline.browser.site import Exponent, Here, Name, Site, readying
from pipeline.parts import Part

CellId = Annotated[str, Path(pattern="^c[0-9a-f]{16}$")]
router = APIRouter(prefix="/cells")


@router.get("")
def cells(site: Here) -> dict[str, Any]:
    listed = [
        {"id": id, "label": label(site.menu, each.identity), "games": each.games}
        for id, each in site.stock.look().items()
    ]
    return {"store": site.stock.location, "cells": listed}


@router.get("/{id}/{game}")
def whole_game(
    site: Here,
    id: CellId,
    game: Annotated[str, Path(max_length=12)],
    beside: Name | None = None,
    exponent: Exponent = None,
) -> dict[str, Any]:
    source, other, meanwhile = _chosen(site, id, beside, exponent)
    return site.lanes.result("replays", meanwhile, replays.whole_game, source, game, other)


@router.get("/{id}/{game}/heat")
def heat(
    site: Here,
    id: CellId,
    game: Annotated[int, Path(ge=0)],
    after: Annotated[int, Query(ge=0)],
    beside: Name | None = None,
    exponent: Exponent = None,
) -> dict[str, Any]:
    source, other, meanwhile = _chosen(site, id, beside, exponent)
    return {"shades": site.lanes.result("replays", meanwhile, replays.heat, source, game, other, after)}


def _chosen(site: Site, id: str, beside: str | None, exponent: str | None) -> tuple[replays.Source, Part | None, str]:
    cell = site.menu.stored(identity := site.stock.identity(id))
    other = site.menu.cell(beside, exponent, cell.rules).strategy if beside else None
    names = dict.fromkeys(part.name for part in (cell.strategy, other) if part)
    return replays.Source(site.stock.location, cell, label(site.menu, identity)), other, readying(" and ".join(names))
