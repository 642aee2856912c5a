"""The games that have been kept."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from pipeline.browser import exports
from pipeline.browser.refusals import Refusal
from pipeline.browser.sessions import Session
from pipeline.browser.site import Here, Name

MOST_LISTED = 200
router = APIRouter(prefix="/collection")


@router.get("")
def listing(site: Here) -> dict[str, Any]:
    sessions, faults = site.collection.everything()
    games = exports.finished(sessions)
    unfinished = [each for each in sessions if len(each.finished) < each.length and each.step]
    return {
        "folder": str(site.collection.folder),
        "faults": faults[:MOST_LISTED],
        "total": len(games),
        "games": list(map(_finished, games[::-1][:MOST_LISTED])),
        "unfinished": [_entry(each) | {"finished": len(each.finished)} for each in unfinished[::-1][:MOST_LISTED]],
        "files": [
            {
                "name": name,
                "rules_name": own[-1].session.rules_name,
                "changes": own[-1].session.changes.model_dump(),
                "layouts": len(own),
                "owned": sum(bool(each.owner) for each in own),
                "command": exports.command(own[0].session.rules, "sweep", "placement=file", f"placement.path={name}"),
            }
            for name, own in exports.by_rules(games).items()
        ],
    }


def _entry(session: Session) -> dict[str, Any]:
    shown = session.model_dump(include={"id", "kind", "began", "player", "rules_name", "changes", "length"})
    return shown | session.turns._asdict() | {"shooter": session.shooter}


def _finished(each: exports.Finished) -> dict[str, Any]:
    order, session, number, game = each
    return _entry(session) | {
        "order": order,
        "number": number,
        "ended": game.ended,
        "winner": game.winner,
        "shots": {side: len(shots) for side, shots in game.shots.items()},
        "files": {side: each.shots_file(side) for side in each.sides},
        "command": exports.command(session.rules, "advise", f"position={each.shots_file('yours')}", "grade=true"),
    }


@router.get("/games.zip")
def everything(site: Here) -> Response:
    return exports.download("games.zip", exports.archive(exports.finished(site.collection.everything()[0])))


@router.get("/{name}")
def layouts(site: Here, name: Name) -> Response:
    """The name is looked up among those that the listing gives, and never on disk."""
    if not (games := exports.by_rules(exports.finished(site.collection.everything()[0])).get(name)):
        raise Refusal(404, "No finished game has those rules. Choose a file from the list.")
    return exports.download(name, exports.fleets_file(games))
