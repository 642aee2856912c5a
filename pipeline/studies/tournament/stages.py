"""A tournament from start to finish."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pipeline.cells import Duel
from pipeline.config.entrants import file_stem
from pipeline.config.files.inputs import Need, current_inputs
from pipeline.config.request import Request
from pipeline.config.tournament import Tournament
from pipeline.output.publish import publish
from pipeline.output.report import Method, Opening, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.tables import frame
from pipeline.run.entries.bouts import close_entries
from pipeline.run.entries.officials import Officials
from pipeline.run.entries.qualifying import Failure
from pipeline.run.session import Session
from pipeline.store import shards
from pipeline.studies.duels import round_robin
from pipeline.studies.duels.words import leader
from pipeline.studies.tournament import leaderboard, words
from pipeline.studies.tournament.feedback import feedback
from pipeline.studies.tournament.leaderboard import Outing
from pipeline.support.activity import busy
from pipeline.support.messages import counted, listed

_FAILURES = Need("tournament", "trials", "failures")
_ABOUT = (
    "In this Battleship tournament, each player duels with each of the others. The first to sink the other's "
    "fleet wins, and one that breaks the rules forfeits that duel."
)
_METHOD = (
    "A player's share is its average over all the others. A forfeited duel is lost, even if the opponent forfeits too. "
    "Each column's intervals are widened by Bonferroni's correction, so that we can be 95% confident of all of them at "
    "once. A player's place is one more than the number whose shares are surely higher, with a correction "
    "for every pair of players. The scores allow for nobody having met themselves. A shooter's forfeit counts as the "
    "whole board in its own score, and not at all in the hider's."
)


class _Failures(NamedTuple):
    by_name: Mapping[str, Sequence[Any]]


def tournament(request: Request, event: Tournament) -> Results:
    games = event.grid.games(request.settings.games)
    with Session(request.settings) as session:
        officials = Officials(request.settings, event, lambda: session.pool)
        session.record_bouts = officials.record
        try:
            found = current_inputs().extracted(_FAILURES, _Failures, lambda: _tried(session, officials, event, games))
            failures = {name: Failure(*each) for name, each in found.by_name.items()}
            if played := {job: games[job] for job in event.without(list(failures))}:
                session.fill(played, event.grid.label)
        finally:
            close_entries()
    stored = {each.job: shards.concatenate(list(session.games(each.job, each.games))) for each in session.used}
    pairs = [leaderboard.outings(job, stored.get(job), games[job], failures) for job in event.grid.jobs]
    return publish(request, _report(request, session, event, pairs, failures))


def _tried(session: Session, officials: Officials, event: Tournament, games: Mapping[Duel, int]) -> _Failures:
    """Tries the entries that have no games, and then those of the rest that have games still to play.

    A failure is never stored, since its cause may be on this machine, as when a compiler is missing.
    """

    def players(jobs: Sequence[Duel]) -> set[str]:
        return {name for job in jobs for name in job.keys.values()}

    if session.settings.cluster.kind != "remote":  # There, each worker finds out for itself.
        officials.sandbox.check()
    surveys = session.survey({job: games[job] for job in event.without(list(officials.failures))})
    officials.qualify(set(event.entrants) - players([job for job in games if job in surveys and surveys[job].held]))
    officials.qualify(players([job for job in event.without(list(officials.failures)) if surveys[job].missing]))
    return _Failures(dict(sorted(officials.failures.items())))


@busy("Making the leaderboard")
def _report(
    request: Request,
    session: Session,
    event: Tournament,
    pairs: Sequence[list[Outing]],
    failures: Mapping[str, Failure],
) -> Report:
    met = leaderboard.meetings(pairs)
    standings = leaderboard.standings(event, pairs, met)
    rows = {row["player"]: row for row in standings.rows}
    store = request.settings.store if "store" in request.given and not current_inputs().is_of_a_record else ""
    pages = {}
    for name in event.entrants:
        own = [outing for pair in pairs for outing in pair if outing.player == name]
        pages[_page(name)] = feedback(rows[name], len(rows), own, failures.get(name), store)
    shown = frame(
        [words.shown(row) | {"page": _page(name) if name in event.entrants else None} for name, row in rows.items()]
    )
    links = Table("feedback", shown.select("player", "page").drop_nulls(), links=["page"], first_rows=len(rows))
    matrix, on_matrix = round_robin.matrix(sorted(met, key=lambda each: (rows[each.a]["rank"], rows[each.b]["rank"])))
    sections = [
        Section(
            "Leaderboard",
            [
                round_robin.standings_picture([standings]),
                Table("standings", shown.drop("page"), lead=7, first_rows=len(rows)),
                Method(_METHOD),
            ],
        ),
        *on_matrix,
        Section("A page for each entrant", [links]),
    ]
    opening = Opening(
        _ABOUT,
        [leader(standings) if session.used else _unplayed(rows, failures)],
        _reasons(event, rows, session),
        _cautions(rows, failures),
        shown[:, :7],
    )
    title = f"Tournament of {counted(len(event.entrants), 'entrant')}"
    run = TrackedRun(
        title,
        {"entrants": len(event.entrants), "games": request.settings.games},
        {f"share.{name}": row["share"] for name, row in rows.items()},
    )
    children = [
        TrackedRun(
            name,
            {"player": name},
            {key: row[key] for key in ("place", "share", "low", "high", "forfeits", "shooting", "hiding")},
        )
        for name, row in rows.items()
    ]
    duels = [
        {
            "a": a.player,
            "b": b.player,
            "games": len(a.wins),
            "a_wins": float((a.wins == 1).mean()),
            "b_wins": float((b.wins == 1).mean()),
            "draws": float((a.wins == 0.5).mean()),
        }
        | {"a_forfeits": int((a.forfeited > 0).sum()), "b_forfeits": int((b.forfeited > 0).sum())}
        for a, b in pairs
    ]
    tables = {"standings": round_robin.standings_table([standings]), "duel": frame(duels), **matrix}
    return Report(
        title, opening, tables, sections, run, session.used, children, rules=[pairs[0][0].job.a.rules], pages=pages
    )


def _unplayed(rows: Mapping[str, words.Row], failures: Mapping[str, Failure]) -> str:
    if left := [name for name in rows if name not in failures]:
        return f"No duel could be played. {left[0]} was the only player able to, and so wins by forfeit."
    return "No duel could be played, and so there is no winner."


def _page(name: str) -> str:
    return f"feedback/{file_stem(name)}.html"


def _cautions(rows: Mapping[str, words.Row], failures: Mapping[str, Failure]) -> list[str]:
    cautions = []
    if failures:
        cautions.append(f"{listed(failures, most=6)} could not finish a trial game, and so forfeited every duel.")
    if faulty := [name for name, row in rows.items() if row["forfeits"] and name not in failures]:
        cautions.append(f"{listed(faulty, most=6)} forfeited some duels.")
    return [" ".join([*cautions, "Their pages, in feedback/, say why."])] if cautions else []


def _reasons(event: Tournament, rows: Mapping[str, words.Row], session: Session) -> list[str]:
    if not (played := sum(each.games for each in session.used)):
        return []
    rules = event.grid.jobs[0].a.rules
    reasons = [
        *(f"A {name} score is {text}." for name, text in words.meaning_of_scores(rules).items()),
        f"This rests on {counted(played, 'duel')} in {counted(len(session.used), 'pairing')}.",
    ]
    if rules.may_stop_short:
        reasons.append("A duel in which both run out of shots is a draw, and counts as half a win for each.")
    if yardsticks := [name for name in rows if name not in event.entrants]:
        reasons.append(
            f"{listed(yardsticks, most=6)} played only for comparison, and took a place like any other player."
        )
    if stand_ins := [cell.placement for cell in event.players.values() if not cell.placement.is_entrant]:
        reasons.append(f"Those with no placer hid as {stand_ins[0].name} does, and so share one hiding score.")
    if any(not event.players[name].strategy.is_entrant for name in event.entrants):
        reasons.append("Those with no shooter fired at random, and have no shooting score.")
    return reasons
