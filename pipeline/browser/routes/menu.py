"""What there is to choose from."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from pipeline.browser import offers
from pipeline.browser.changes import RuleChanges
from pipeline.browser.site import Here, Name

router = APIRouter(prefix="/menu")


@router.get("")
def everything(site: Here) -> dict[str, Any]:
    return offers.shown(site.menu)


@router.get("/{rules}")
def under_changed_rules(site: Here, rules: Name, changes: Annotated[RuleChanges, Query()]) -> dict[str, Any]:
    return offers.players(menu := site.menu, changes.applied_to(menu.rules(rules)))
