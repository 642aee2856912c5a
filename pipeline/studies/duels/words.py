"""Says who won a duel or a round robin."""

from collections.abc import Sequence
from functools import partial

from analysis.estimates import FEWEST_UNITS
from analysis.rounding import rounded, rounded_verdict
from pipeline.output.report import Method, Opening, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import TOO_CLOSE
from pipeline.studies.duels.pairings import DUELS_FOR_TURNS, Pairing
from pipeline.studies.duels.round_robin import Standings, standings_rows
from pipeline.studies.sweep.layouts import too_few_layouts
from pipeline.studies.sweep.scope import single_studies, size
from pipeline.support.messages import counted, listed

_ABOUT = (
    "In a duel, two Battleship strategies take turns to fire at each other's fleets. The first to sink them all wins."
)
_MOST_SAID = 3


def opening(
    pairings: Sequence[Pairing], met: Sequence[Pairing], standings: Sequence[Standings], margin: float | None
) -> Opening:
    table, result = None, partial(_result, margin=margin)
    if standings:
        told = [each.top_two for each in standings[:_MOST_SAID]]
        answer, reasons = list(map(leader, standings[:_MOST_SAID])), list(map(result, told))
        table = frame(standings_rows(standings))
    else:
        told = list(met[:_MOST_SAID])
        answer, reasons = list(map(result, told)), list(map(_first_move, told))
        if len(met) > _MOST_SAID:
            table = frame(list(map(meeting_row, met)))[:, :4]
    if (total := len(standings) or len(met)) > _MOST_SAID:
        answer.append(f"Those are the first {_MOST_SAID} of {total:,} results. The tables have them all.")
    reasons += [_about_people(each) for each in told if "layouts" in each.results]
    reasons.append(size({each.duel: each.results["games"] for each in pairings}))
    cautions = single_studies(side for each in pairings for side in each.duel.sides)
    if drawn := [each.results["draws"] for each in pairings if each.results["draws"]]:
        share = f"{min(drawn):.1%}" if len(pairings) == 1 else f"Up to {max(drawn):.1%}"
        cautions.insert(
            0,
            f"{share} of the duels were drawn, as both sides ran out of shots. The shares that are said to be won "
            "count a draw as half a win.",
        )
    return Opening(_ABOUT, answer, reasons, cautions, table)


def _result(meeting: Pairing, margin: float | None) -> str:
    meeting = meeting.winner_first()
    a, b, share, where = meeting.a, meeting.b, rounded_verdict(meeting.verdict, is_share=True), meeting.circumstances
    if not meeting.verdict.is_judged:
        needed = counted(FEWEST_UNITS, meeting.duel.units.name)
        return f"{a} won {share.value} of its duels with {b}{where}, but it takes {needed} to name a winner."
    if meeting.verdict.sign:
        return f"{a} beats {b}{where}: it wins {share.value} of their duels{share.in_brackets}."
    if margin and 0.5 - margin < meeting.verdict.low <= meeting.verdict.high < 0.5 + margin:
        return (
            f"{a} and {b} are level{where}, to within {margin:.1%}: the first wins {share.value} of their "
            f"duels{share.in_brackets}."
        )
    return (
        f"{a} and {b} are {TOO_CLOSE}{where}. The first won {share.value} of their duels, but its true share could "
        f"be anything from {share.interval} (95% interval)."
    )


def leader(standings: Standings) -> str:
    first, *others = standings.rows
    share = rounded(first["share"], first["low"], first["high"], is_share=True)
    won, where = f"{share.value} of its duels{share.in_brackets}", standings.top_two.circumstances
    unfair = ""
    if any(row["opponents"] < len(others) for row in standings.rows):
        unfair = " Not every player met every other, so some may have had easier opponents."
    if not (rivals := [row["player"] for row in others if row["player"] in standings.level_with_leader]):
        return f"{first['player']} comes first of the {len(others) + 1:,} players{where}. It wins {won}.{unfair}"
    return (
        f"There is no clear winner among the {len(others) + 1:,} players{where}. The highest share is that of "
        f"{first['player']}, which won {won}, but it is {TOO_CLOSE} with {listed(rivals, most=3)}.{unfair}"
    )


def _first_move(meeting: Pairing) -> str:
    return (
        f"Between {meeting.a} and {meeting.b}{meeting.circumstances}, whoever fired first won {_starter(meeting)} "
        "of the duels."
    )


def _starter(meeting: Pairing) -> str:
    """The share is about as precise as that of either player."""
    results = meeting.results
    return rounded(results["first_mover_wins"], results["low"], results["high"], is_share=True).value


def _about_people(meeting: Pairing) -> str:
    results = meeting.results
    share = rounded(meeting.a_wins.mean, results["layouts_low"], results["layouts_high"], is_share=True)
    clause = f"{meeting.a} wins {share.value} of its duels with {meeting.b}{share.in_brackets}"
    return f"For people like those who drew the layouts, {too_few_layouts(results['layouts']) or clause}."


def on_turns(pairings: Sequence[Pairing]) -> list[Section]:
    """Returns a section with each player's shots a turn and ships sunk, if the rules let those vary."""

    def row(pairing: Pairing, side: str) -> dict[str, object]:
        def shown(name: str, form: str) -> str | None:
            return None if (value := pairing.results.get(f"{side}_{name}")) is None else format(value, form)

        return (
            {"player": getattr(pairing, side), "in": pairing.name}
            | {"shots a turn": shown("shots_a_turn", ".2f") if any(pairing.duel.turns) else None}
            | {"mean shots to sink the fleet": shown("mean", ".1f"), "ships sunk": shown("sunk", ".2f")}
            | {
                "games finished": shown("finished", ".1%"),
                "wasted shots": shown("wasted", ".1f") if pairing.duel.a.rules.wastes else None,
            }
        )

    if not any(any(each.duel.turns) or each.duel.a.rules.may_stop_short for each in pairings):
        return []
    method = (
        f"The shots a turn are counted in the first {DUELS_FOR_TURNS:,} duels, or in fewer for a user's code. "
        "For the other "
        "figures, a loser plays on alone. Its blind volleys then keep the size of its last turn."
    )
    table = Table("turns", frame([row(each, side) for each in pairings for side in "ab"]))
    return [Section("Each player's shots", [table, Method(method)])]


def meeting_row(meeting: Pairing) -> dict[str, object]:
    meeting = meeting.winner_first()
    share, results = rounded_verdict(meeting.verdict, is_share=True), meeting.results
    verdict = f"{meeting.a} wins" if meeting.verdict.sign else TOO_CLOSE
    return (
        {"meeting": meeting.name, "the first wins": share.value, "95% interval": share.interval}
        | {"verdict": verdict if meeting.verdict.is_judged else "too little to judge"}
        | {"whoever starts wins": _starter(meeting), "duels": results["games"]}
        | {"drawn": f"{results['draws']:.1%}" if results["draws"] else None}
        | {"rests on": None if meeting.duel.units.are_games else counted(results["units"], meeting.duel.units.name)}
    )
