"""Finished games, as the files that `placement=file` and `advise` read."""

import csv
import io
import shlex
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fastapi.responses import Response

from pipeline.browser.sessions import SIDES, Game, Session, Side
from pipeline.cells import typed_rules
from pipeline.config.reader.columns import USUAL
from pipeline.config.reader.shots import log_text
from sim.rules import Rules

_INDEX_COLUMNS = (
    "game",
    "layout",
    "match",
    "number",
    "ended",
    "against",
    "salvo",
    "winner",
    "yours",
    "theirs",
    "rules",
    "again",
)


class Finished(NamedTuple):
    order: int
    """Among all the finished games, from 1."""
    session: Session
    number: int
    """In its match, from 1."""
    game: Game

    @property
    def name(self) -> str:
        """It starts with a digit, so that no spreadsheet takes it for a formula, and no two are alike."""
        return f"{self.order} {self.session.player or 'anonymous'}"

    @property
    def owner(self) -> str:
        """Empty unless it is known who drew the fleet. Like the name, it never starts as a formula does."""
        return f"player {self.session.player}" if self.session.player and self.game.by_hand else ""

    @property
    def sides(self) -> tuple[Side, ...]:
        """Those who fired. At a real board, only the person's own shots are known."""
        return SIDES if self.game.fleets else SIDES[:1]

    def shots_file(self, side: Side) -> str:
        return f"{self.order}-{side}.csv"


def finished(sessions: Iterable[Session]) -> list[Finished]:
    games = [(each, number, game) for each in sessions for number, game in enumerate(each.finished, 1)]
    games.sort(key=lambda entry: entry[2].ended or "")
    return [Finished(order, *entry) for order, entry in enumerate(games, 1)]


def by_rules(games: Iterable[Finished]) -> dict[str, list[Finished]]:
    """Groups the games that have a person's fleet by file name. People hide differently under different rules."""
    groups: dict[Rules, list[Finished]] = {}
    for each in games:
        if each.game.fleets:
            groups.setdefault(each.session.rules, []).append(each)
    return {_file_name(rules): own for rules, own in groups.items()}


def _file_name(rules: Rules) -> str:
    board = "" if Rules(rules.rows, rules.columns, rules.fleet) == Rules() else f"-{rules.size}-"
    fleet = "-".join(map(str, rules.fleet)) if board else ""
    limits = (f"-limit-{rules.shot_limit}" if rules.shot_limit else "") + ("-wasted" if rules.wastes else "")
    return f"layouts{board}{fleet}-{rules.touching}-{rules.feedback}{limits}.csv".replace("-allowed-named", "")


def command(rules: Rules, *arguments: str) -> str:
    return shlex.join(["python", "-m", "pipeline", *arguments, *typed_rules(rules)])


def _table(rows: Iterable[Sequence[object]]) -> bytes:
    """Quoted and marked as UTF-8, so that a spreadsheet in any locale shows a name whole."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def layouts_file(rules: Rules, layouts: Mapping[str, str], owners: Mapping[str, str] | None = None) -> bytes:
    rows = [
        (name, ship, *str(position).split("-"))
        for name, text in layouts.items()
        for ship, position in zip(rules.ship_names, rules.parse_layout(text), strict=True)
    ]
    if owners is None:
        return _table([USUAL, *rows])
    return _table([(*USUAL, "owner"), *((*row, owners[row[0]]) for row in rows)])


def fleets_file(games: Sequence[Finished]) -> bytes:
    layouts = {each.name: each.game.fleets["yours"] for each in games}
    return layouts_file(games[0].session.rules, layouts, {each.name: each.owner for each in games})


def archive(games: Sequence[Finished]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("games.csv", _index(games))
        for name, own in by_rules(games).items():
            files.writestr(name, fleets_file(own))
        for each in games:
            for side in each.sides:
                files.writestr(f"shots/{each.shots_file(side)}", log_text(each.session.rules, each.game.log(side)))
    return content.getvalue()


def _index(games: Iterable[Finished]) -> bytes:
    rows = [
        (
            order,
            each.name,
            f"m{session.id}",
            number,
            game.ended,
            f"strategy={session.shooter}" if game.fleets else "a real board",
            str(session.salvo).lower(),
            game.winner or "draw",
            *(len(game.shots[side]) for side in SIDES),
            " ".join(typed_rules(session.rules)),
            str(session.again).lower(),
        )
        for each in games
        for order, session, number, game in [each]
    ]
    return _table([_INDEX_COLUMNS, *rows])


def download(name: str, content: bytes) -> Response:
    kind = "application/zip" if name.endswith(".zip") else "text/csv; charset=utf-8"
    return Response(content, media_type=kind, headers={"content-disposition": f'attachment; filename="{name}"'})
