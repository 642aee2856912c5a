"""Duels from start to finish."""

from collections.abc import Sequence
from functools import partial

from analysis import figures
from pipeline.cells import Duel
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Method, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.output.wording import VERDICT_RULE, left_out
from pipeline.run.choosing import as_stored
from pipeline.run.session import Session
from pipeline.studies.duels import round_robin, words
from pipeline.studies.duels.pairings import Pairing, judged, meetings
from pipeline.studies.duels.playing import play
from pipeline.studies.learning import with_learning
from pipeline.support.activity import busy
from pipeline.support.messages import listed

_MOST_DRAWN, _MOST_METRICS = 8, 200
_METHOD = (
    "The players take turns to start. Where both orders of two players were played, they are pooled here, and duel.csv "
    "has them apart."
)
_WILSON = f"The intervals are Wilson's. {VERDICT_RULE}"
_AT_ANY_TIME = (
    "One side is called better only if the 95% interval leaves out 50%. Play stopped as soon as verdicts were "
    "reached, so "
    "these intervals are widened until the chance that any of them ever missed its true value is at most 5%."
)


def duel(request: Request, grid: Grid[Duel]) -> Results:
    with Session(request.settings, may_play=request.settings.code is None) as session:
        grid = as_stored(session, grid)
        pairings = play(request, session, grid)
    games = {each.duel: each.results["games"] for each in pairings}
    called = {each.duel: each.name for each in pairings}
    return publish(
        request, with_learning(_report(session, grid, pairings), session, games, grid.label, called.__getitem__)
    )


@busy("Making the tables and the findings")
def _report(session: Session, grid: Grid[Duel], pairings: Sequence[Pairing]) -> Report:
    rows = [key_values(each.duel, grid.columns) | each.results | {"unit": each.duel.units.name} for each in pairings]
    tables, met = {"duel": frame(rows)}, meetings(pairings)
    # A player against itself says nothing of who is better.
    contested = {each.table for each in met if each.a != each.b}
    margin = session.settings.margin if session.settings.until else None
    told = judged([each for each in met if each.a != each.b or each.table not in contested], margin)
    standings = round_robin.standings(told, margin)
    sections = round_robin.standings_sections(standings)
    if len(pairings) > 1:
        matrix, on_matrix = round_robin.matrix([*met, *(each.turned() for each in met if each.a != each.b)])
        tables, sections = tables | matrix, [*sections, *on_matrix]
    tables |= {"standings": round_robin.standings_table(standings)} if standings else {}
    sections.insert(len(sections) if standings else 0, _head_to_head(told, margin, is_drawn=not standings))
    sections += words.on_turns(pairings)
    children = [TrackedRun(grid.label(each.duel), each.duel.keys, each.results) for each in pairings]
    players = list(dict.fromkeys(name for each in pairings for name in (each.a, each.b)))
    title = (
        f"Round robin of {listed(players, most=6)}" if len(players) > 2 else f"Duel of {players[0]} and {players[-1]}"
    )
    shares = [(f"share.{row['player']} {each.table}", row["share"]) for each in standings for row in each.rows]
    shares += [(f"wins.{each.a} against {each.b} {each.table}", each.a_wins.mean) for each in told]
    metrics = {name.strip().replace("=", "-"): share for name, share in shares[:_MOST_METRICS]}
    metrics |= pairings[0].results if len(pairings) == 1 else {}
    parent = TrackedRun(title, {"pairings": len(pairings), "games": session.settings.games}, metrics)
    return Report(
        title, words.opening(pairings, told, standings, margin), tables, sections, parent, session.used, children
    )


def _head_to_head(met: Sequence[Pairing], margin: float | None, *, is_drawn: bool) -> Section:
    def bars(meeting: Pairing) -> list[figures.Bar]:
        sides = meeting.winner_first(), meeting.winner_first().turned()
        return [figures.Bar(each.a, *each.verdict[:3], stands_out=each.verdict.sign > 0) for each in sides]

    panels = {each.name if len(met) > 1 else "": bars(each) for each in met[:_MOST_DRAWN]}
    figure = partial(figures.interval_figure, panels, "Share of duels won", level=0.5, are_shares=True)
    caption = "Each dot is a player's share of duels won, and its line is the 95% interval. Even players would win 50%."
    caption += left_out(len(panels), len(met), "meeting", "the table")
    pictures = [Picture("wins", figure, caption)] if is_drawn else []
    return Section(
        "Head to head",
        [
            *pictures,
            Table("duel", frame(list(map(words.meeting_row, met)))),
            Method(f"{_METHOD} {_AT_ANY_TIME if margin else _WILSON}"),
        ],
    )
