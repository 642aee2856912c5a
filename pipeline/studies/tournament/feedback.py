"""The page for one entrant: its place, its faults, its worst game, and how to see those again."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from analysis import figures
from pipeline.output.report import Content, Opening, Picture, Quote, Report, Section, Table, TrackedRun
from pipeline.output.tables import frame
from pipeline.run.entries.faults import WHAT_IT_DID, Fault
from pipeline.run.entries.qualifying import Failure
from pipeline.run.games import play_games
from pipeline.studies.tournament import words
from pipeline.studies.tournament.leaderboard import Outing
from pipeline.support.messages import counted
from sim.rules import NOWHERE, Layout, Rules, Square, layout_text

_ABOUT = (
    "This page is for one entrant of a Battleship tournament, in which each player duelled with each of the others."
)


def feedback(
    row: Mapping[str, Any], players: int, outings: Sequence[Outing], failure: Failure | None, store: str
) -> Report:
    name, rules = row["player"], outings[0].job.a.rules
    if failure:
        sections, cautions = [_failure(rules, failure)], [words.failure(name, failure)]
    else:
        sections = [*_faults(outings, store), *_worst_game(outings, store)]
        cautions = [words.forfeits(row)] if row["forfeits"] else []
    sections.append(Section("Against each opponent", [Table("opponents", frame(list(map(_against, outings))))]))
    opening = Opening(_ABOUT, [words.place(row, players)], words.scores(row, rules), cautions)
    return Report(f"How {name} did", opening, {}, sections, TrackedRun(name), [], rules=[rules])


def _against(outing: Outing) -> dict[str, object]:
    finished = outing.shots[(outing.forfeited == 0) & (outing.sunk == len(outing.job.a.rules.fleet))]
    return {
        "opponent": outing.opponent,
        "duels won": f"{int((outing.wins == 1).sum()):,} of {len(outing.wins):,}",
        "forfeits": int(np.count_nonzero(outing.forfeited)),
        "mean shots in finished games": f"{finished.mean():.1f}" if len(finished) else None,
    }


def _failure(rules: Rules, failure: Failure) -> Section:
    content: list[Content] = [Quote(failure.detail)]
    if failure.shots:
        layout, shots = rules.parse_layout(failure.layout), list(map(rules.parse_square, failure.shots.split()))
        content += [_picture("trial", rules, layout, shots, "Its last trial game"), *_at_home(layout)]
    return Section("What went wrong", content)


def _faults(outings: Sequence[Outing], store: str) -> Iterator[Section]:
    counts: Counter[str] = Counter()
    firsts: dict[str, list[Content]] = {}
    for outing in (each for each in outings if each.forfeited.any()):
        _, games = play_games(outing.job, ({}, {}), 0, len(outing.wins), in_full=True)[outing.side]
        assert games.faults is not None
        for game in np.flatnonzero(outing.forfeited).tolist():
            fault = Fault.decode(games.faults[game])
            counts[fault.kind] += 1
            if fault.kind not in firsts:
                where = f"in duel {game} against {outing.opponent}, after {counted(int(games.shots[game]), 'shot')}"
                firsts[fault.kind] = [f"The first was {where}.", Quote(fault.detail), *_again(outing, game, store)]
    content = [
        item
        for kind, count in counts.most_common()
        for item in (f"In {counted(count, 'duel')} it {WHAT_IT_DID[kind]}. {firsts[kind][0]}", *firsts[kind][1:])
    ]
    yield Section("Faults", content or ["It had none."])


def _worst_game(outings: Sequence[Outing], store: str) -> Iterator[Section]:
    """For a shooter, that is its longest game. For an entrant that only hides, it is its fleet that sank soonest."""
    if not (played := [each for each in outings if each.was_played]):
        return
    rules, shoots = played[0].job.a.rules, played[0].job.sides[played[0].side].strategy.is_entrant

    def badness(outing: Outing) -> np.ndarray:
        if shoots:
            return np.where(outing.forfeited == 0, outing.shots + len(rules.fleet) - outing.sunk.astype(int), 0)
        finished = (outing.forfeited == 0) & (outing.opponent_forfeited == 0)
        return np.where(finished, rules.room + 1 - outing.opponent_shots.astype(int), 0)

    outing = max(played, key=lambda each: badness(each).max())
    if not badness(outing)[game := int(badness(outing).argmax())]:
        return
    layouts, games = play_games(outing.job, ({}, {}), game, 1, in_full=True)[outing.side if shoots else 1 - outing.side]
    layout, shots = rules.decode(layouts[0]), games.squares(0)
    what = f"it took {len(shots)} shots to sink the fleet" if shoots else f"its fleet was sunk in {len(shots)} shots"
    if (afloat := len(rules.fleet) - int(games.ships_sunk[0])) > 0:
        what = f"{len(shots)} shots left {counted(afloat, 'ship')} afloat"
    said = f"In duel {game} against {outing.opponent}, {what}."
    picture = _picture("worst", rules, layout, shots, f"Its worst game. {said[:-1]}")
    yield Section(
        "Its worst game", [said, picture, *_again(outing, game, store), *(_at_home(layout) if shoots else ())]
    )


def _picture(name: str, rules: Rules, layout: Layout, shots: Sequence[Square], title: str) -> Picture:
    ships, labels = np.full((rules.rows, rules.columns), np.nan), np.full((rules.rows, rules.columns), "", "U4")
    for number, position in enumerate(layout):
        ships[tuple(zip(*position.squares, strict=True))] = number
    for number, square in enumerate(shots, 1):
        if square != NOWHERE:
            labels[square] = number
    figure = partial(figures.board_figure, {"": figures.Board(ships, labels=labels, categorical=True)})
    return Picture(
        name, figure, f"{title}. The coloured squares are the ships, and the numbers are the shots, in order."
    )


def _again(outing: Outing, game: int, store: str) -> list[Content]:
    keys = [f"cell=c{outing.job.id}", f"game={game}", *([f"store={store}"] if store else [])]
    return [
        "Whoever ran the tournament can step through that duel:",
        Quote(shlex.join(["python", "-m", "pipeline", "replay", *keys])),
    ]


def _at_home(layout: Layout) -> list[Content]:
    keys = ["strategy=mine", "placement=hardest", f"placement.layout={layout_text(layout)}", "games=100"]
    return [
        "To try that fleet yourself, save your shooter as the strategy mine, and run this with the tournament's rules:",
        Quote(shlex.join(["python", "-m", "pipeline", "sweep", *keys])),
    ]
