"""Duels from start to finish."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from analysis import figures
from pipeline.cells import Duel
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame, key_values
from pipeline.output.wording import VERDICT_RULE, verdict_figures
from pipeline.run.choosing import as_stored
from pipeline.run.session import Session
from pipeline.studies.duels import round_robin
from pipeline.studies.duels.pairings import Pairing, judged, meetings, sentence
from pipeline.studies.learning import with_learning
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted

_MOST_DRAWN, _MOST_METRICS = 20, 200
_METHOD = (
    "The first move alternates. Where both orders of two players were played, they are pooled; duel.csv has them "
    f"apart. Shares come with Wilson's intervals, which count the units shown. {VERDICT_RULE}"
)


def duel(request: Request, grid: Grid[Duel]) -> Results:
    with Session(request.settings, may_play=request.settings.code is None) as session:
        grid = as_stored(session, grid)
        session.fill(games := grid.games(request.settings.games), grid.label)
    pairings = [Pairing.of(session, grid, job, games[job]) for job in counting(grid.jobs, "Tallying the pairings")]
    called = {each.duel: _called(each) for each in pairings}
    return publish(
        request, with_learning(_report(session, grid, pairings), session, games, grid.label, called.__getitem__)
    )


def _called(each: Pairing) -> str:
    return f"{each.a} against {each.b}" + (f" ({each.table})" if each.table else "")


@busy("Making the tables and the findings")
def _report(session: Session, grid: Grid[Duel], pairings: Sequence[Pairing]) -> Report:
    rows = [key_values(each.duel, grid.columns) | each.results | {"unit": each.duel.units.name} for each in pairings]
    tables, met = {"duel": frame(rows)}, meetings(pairings)
    # A player against itself says nothing of who is better.
    contested = {each.table for each in met if each.a != each.b}
    told = judged([each for each in met if each.a != each.b or each.table not in contested])
    standings = round_robin.standings(told)
    sections = round_robin.standings_sections(standings)
    if len(pairings) > 1:
        matrix, on_matrix = round_robin.matrix(met)
        tables, sections = tables | matrix, [*sections, *on_matrix]
    tables |= {"standings": round_robin.standings_table(standings)} if standings else {}
    games = sum(each.results["games"] for each in pairings)
    findings = [f"{counted(games, 'duel')} in {counted(len(pairings), 'pairing')}."]
    findings += [*(each.finding for each in standings), *map(sentence, told)]
    sections.append(_head_to_head(told, is_drawn=not standings))
    children = [TrackedRun(grid.label(each.duel), each.duel.keys, each.results) for each in pairings]
    title = f"Duel of {pairings[0].a} and {pairings[0].b}" if len(pairings) == 1 else "Round robin"
    shares = [(f"share.{row['player']} {each.table}", row["share"]) for each in standings for row in each.rows]
    shares += [(f"wins.{each.a} against {each.b} {each.table}", each.a_wins.mean) for each in told]
    metrics = {name.strip().replace("=", "-"): share for name, share in shares[:_MOST_METRICS]}
    metrics |= pairings[0].results if len(pairings) == 1 else {}
    parent = TrackedRun(title, {"pairings": len(pairings), "games": session.settings.games}, metrics)
    return Report(title, findings, tables, sections, parent, session.used, children)


def _head_to_head(met: Sequence[Pairing], *, is_drawn: bool) -> Section:
    def bar(each: Pairing) -> figures.Bar:
        return figures.Bar(_called(each), 100 * each.verdict.value, 100 * each.verdict.margin)

    rows = [
        {"meeting": _called(each), "the first named wins": f"{each.results['a_wins']:.2%}"}
        | {"95% interval": verdict_figures(each.verdict, is_share=True)[1]}
        | {"whoever starts wins": f"{each.results['first_mover_wins']:.2%}", "duels": each.results["games"]}
        | {"counts": counted(each.results["units"], each.duel.units.name)}
        for each in met
    ]
    figure = partial(
        figures.interval_figure, {"": list(map(bar, met[:_MOST_DRAWN]))}, "Duels won by the first named, in %", zero=50
    )
    pictures = [Picture("wins", figure, "The share of duels won, with its 95% interval.")] if is_drawn else []
    return Section("Head to head", [*pictures, Table("duel", pl.DataFrame(rows)), _METHOD])
