"""Says how a tournament's players fared."""

from collections.abc import Mapping
from typing import Any

from analysis.rounding import rounded
from pipeline.output.wording import place_label
from pipeline.run.entries.faults import WHAT_IT_DID
from pipeline.run.entries.qualifying import Failure
from pipeline.support.messages import counted
from sim.rules import Rules

Row = Mapping[str, Any]


def place(row: Row, players: int) -> str:
    share = rounded(row["share"], row["low"], row["high"], is_share=True)
    ties = f", and is too close to call with {counted(row['tied'], 'other')}" if row["tied"] else ""
    return (
        f"{row['player']} has place {row['place']} of {players}{ties}. It won {share.value} of its "
        f"duels{share.in_brackets}."
    )


def meaning_of_scores(rules: Rules) -> dict[str, str]:
    if rules.may_stop_short:
        return {
            "shooting": f"the ships that a player sinks with {rules.most_shots:,} shots, so more is better",
            "hiding": "the ships that its own fleet loses to as many, so fewer is better",
        }
    return {
        "shooting": "the shots that a player needs to sink a fleet, so fewer is better",
        "hiding": "the shots that a shooter needs to sink the player's own fleet, so more is better",
    }


def scores(row: Row, rules: Rules) -> list[str]:
    meanings = {name: text for name, text in meaning_of_scores(rules).items() if row[name] is not None}
    found = {name: rounded(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in meanings}
    return [
        f"Its {name} score is {each.value}{each.in_brackets}. That is {meanings[name]}." for name, each in found.items()
    ]


def failure(name: str, found: Failure) -> str:
    trials = f" It finished none of its {counted(found.trials, 'trial game')}." if found.trials else ""
    return f"{name} {WHAT_IT_DID[found.kind]}, and forfeits all its duels.{trials}"


def forfeits(row: Row) -> str:
    return f"{row['player']} forfeited {row['forfeits']:,} of its {counted(row['duels'], 'duel')}."


def shown(row: Row) -> dict[str, object]:
    """Returns a row of the leaderboard, for reading."""
    share = rounded(row["share"], row["low"], row["high"], is_share=True)
    found = {
        name: None if row[name] is None else rounded(row[name], row[f"{name}_low"], row[f"{name}_high"])
        for name in ("shooting", "hiding")
    }
    return (
        {"player": row["player"], "place": place_label(row["place"], row["tied"] > 0)}
        | {"duels won": share.value, "95% interval": share.interval, "forfeits": row["forfeits"]}
        | {f"{name} score": each and each.value for name, each in found.items()}
        | {f"{name} interval": each and each.interval for name, each in found.items()}
    )
