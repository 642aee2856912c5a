"""What `nash` reports: the mix, its worst case, and the table that it was worked out from."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import polars as pl

from analysis import figures
from analysis.estimates import Mean
from analysis.mixing import Solution
from analysis.rounding import rounded_mean
from pipeline.cells import typed_rules
from pipeline.output.report import Method, Opening, Picture, Quote, Report, Section, Table, TrackedRun
from pipeline.output.tables import frame, mean_columns
from pipeline.output.wording import shots
from pipeline.store.ledger import GamesUsed
from pipeline.studies.nash.table import MIX, Member
from pipeline.studies.sweep.scope import size
from pipeline.support.messages import counted, listed
from pipeline.support.spelling import show

_ABOUT = (
    "Somebody who knows a Battleship strategy can hide a fleet where it takes many shots to sink. A mix plays each "
    "game with one of several strategies, drawn at random, and so can be harder to exploit. Fewer shots are better."
)
_CAUTION = "A longer search may find a harder layout, so the mix's true worst case is at least as bad as its figure."
_ON_RESPONSES = "Each response is posterior, with new weights that were fitted against the hardest layouts."
_METHOD = (
    "Each round finds the shares that do best on the layouts so far, by linear programming, and searches for layouts "
    "that hurt that mix. Every layout is then tried on every strategy. The rounds end when two in a row find nothing "
    "surely harder. The mix's figure is the higher of two on fresh games: that on the layout from a whole new search, "
    "and that on its hardest layout in the table. A strategy's own figure is its highest mean in the table."
)


class Round(NamedTuple):
    strategies: int
    value: float
    """The best mix's worst mean on the layouts that were known."""
    hardest: Mean
    """Its mean on the hardest layout that was then found."""


@dataclass(frozen=True)
class Outcome:
    members: Sequence[Member]
    layouts: Sequence[str]
    means: Sequence[Sequence[Mean]]
    """By member and layout."""
    solution: Solution
    rounds: Sequence[Round]
    is_settled: bool
    checks: Sequence[tuple[str, Mean]]
    """The layout from a fresh search, and the hardest in the table, each with the mix's mean on fresh games."""

    @property
    def worst(self) -> tuple[str, Mean]:
        return max(self.checks, key=lambda each: each[1].mean)

    @property
    def ranked(self) -> list[tuple[Member, float, Mean]]:
        """Each member with its share and its own worst mean. The greatest share is first."""
        own = (max(row, key=lambda each: each.mean) for row in self.means)
        found = zip(self.members, self.solution.shooter.tolist(), own, strict=True)
        return sorted(found, key=lambda each: (-each[1], each[2].mean))


def report(outcome: Outcome, used: Sequence[GamesUsed], weights: Mapping[str, bytes]) -> Report:
    """`weights` are the files of the responses."""
    shown = frame(
        [
            {"strategy": member.name, "share": f"{share:.1%}", "its own worst mean": str(rounded_mean(own))}
            for member, share, own in outcome.ranked
        ]
    )
    reasons = [*_on_single_strategies(outcome), size({each.job: each.games for each in used})]
    answer = [_answer(outcome), *([_ON_RESPONSES] if weights else [])]
    opening = Opening(_ABOUT, answer, reasons, [*_on_settling(outcome), _CAUTION], shown)
    named = outcome.members[: len(outcome.members) - len(weights)]
    title = f"The safest mix of {listed((each.name for each in named), most=5)}"
    metrics = {"worst_case": outcome.worst[1].mean, "worst_case_se": outcome.worst[1].se}
    series = {"rounds/hardest found": {number: each.hardest.mean for number, each in enumerate(outcome.rounds, 1)}}
    params = {"rounds": len(outcome.rounds), "layouts": len(outcome.layouts), "hardest_layout": outcome.worst[0]}
    parent = TrackedRun(title, params, metrics | {"value_of_table": outcome.solution.value}, series)
    children = [
        TrackedRun(member.name, {"strategy": member.text}, {"share": share, "worst_case": own.mean})
        for member, share, own in outcome.ranked
    ]
    sections = [_mix_section(outcome, shown, used[0], bool(weights)), _layouts_section(outcome)]
    return Report(title, opening, _tables(outcome), sections, parent, used, children, files=weights)


def _answer(outcome: Outcome) -> str:
    layout, mean = outcome.worst
    playing = [(member.name, share) for member, share, _ in outcome.ranked if share]
    if len(playing) == 1:
        mix = f"No mix was found that is safer than {playing[0][0]} alone."
    else:
        (first, most), *others = playing
        parts = [f"{first} in {most:.1%} of games", *(f"{name} in {share:.1%}" for name, share in others)]
        mix = f"The safest mix that was found plays {listed(parts, most=6)}."
    return f"{mix} On the hardest layout that was found for it, {layout}, it takes {shots(mean)}."


def _on_single_strategies(outcome: Outcome) -> list[str]:
    member, share, own = min(outcome.ranked, key=lambda each: each[2].mean)
    if share == 1:
        return []
    return [f"Alone, {member.name} held up best, and its hardest layout in the table costs it {shots(own)}."]


def _on_settling(outcome: Outcome) -> list[str]:
    value, worst = outcome.solution.value, outcome.worst[1]
    if worst.interval_at(0.999)[0] > value:
        return [
            f"On the {counted(len(outcome.layouts), 'layout')} in the table, the mix takes at most {value:.2f} shots. "
            f"So a better mix could gain up to about {worst.mean - value:.2f}, and more rounds or effort may find one."
        ]
    return [] if outcome.is_settled else ["The rounds ran out before the search had settled. Raise the key rounds."]


def _mix_section(outcome: Outcome, shown: pl.DataFrame, used: GamesUsed, has_responses: bool) -> Section:
    worst = outcome.worst[1]
    bars = [figures.Bar(MIX, worst.mean, *worst.interval, stands_out=True)]
    bars += [figures.Bar(member.name, own.mean, *own.interval) for member, _, own in outcome.ranked]
    bars.sort(key=lambda each: each.value)
    figure = partial(figures.interval_figure, {"": bars}, "Mean shots on the hardest layout found")
    caption = "Each dot is a mean on the hardest layout found, and its line is the 95% interval. Further left is safer."
    playing = {member.text: share for member, share, _ in outcome.ranked if share}
    members = json.dumps([*playing], separators=(",", ":"), ensure_ascii=False)
    keys = ["strategy=mix", f"strategy.of={members}", f"strategy.shares={show([*playing.values()])}"]
    where = " The responses' files are beside this report, so put its folder before their names."
    return Section(
        "The mix",
        [
            Picture("worst_cases", figure, caption),
            Table("mix", shown),
            f"These keys play the mix in any other command.{where if has_responses else ''}",
            Quote(shlex.join([*keys, *typed_rules(used.job.sides[0].rules)])),
            Method(_METHOD),
        ],
    )


def _layouts_section(outcome: Outcome) -> Section:
    shares = outcome.solution.shooter.tolist()
    found = [
        (layout, Mean.average(column, shares), share)
        for layout, share, *column in zip(outcome.layouts, outcome.solution.hider, *outcome.means, strict=True)
    ]
    rows = [
        {"layout": layout, **mean_columns(mean), "hider's share": f"{share:.1%}"}
        for layout, mean, share in sorted(found, key=lambda each: -each[1].mean)
    ]
    text = (
        "These are the layouts that were found, with the mix's mean on each. If the hider draws them in the shares "
        f"shown, none of these strategies takes fewer than about {outcome.solution.value:.2f} shots, and so no mix of "
        "them can. payoffs.csv has every strategy's mean on every layout."
    )
    return Section("The layouts", [text, Table("layouts", frame(rows))])


def _tables(outcome: Outcome) -> dict[str, pl.DataFrame]:
    mix = [
        {"strategy": member.name, "share": share, "worst_mean": own.mean, "worst_se": own.se, "member": member.text}
        for member, share, own in outcome.ranked
    ]
    payoffs = [
        {"strategy": member.name, "layout": layout, "mean": mean.mean, "se": mean.se, "hider_share": share}
        for member, row in zip(outcome.members, outcome.means, strict=True)
        for layout, mean, share in zip(outcome.layouts, row, outcome.solution.hider.tolist(), strict=True)
    ]
    worst = [
        {"found_by": source, "layout": layout, "mean": mean.mean, "se": mean.se}
        for source, (layout, mean) in zip(("a fresh search", "the rounds"), outcome.checks, strict=True)
    ]
    rounds = [
        {"round": number, "strategies": each.strategies, "value": each.value, "hardest": each.hardest.mean}
        for number, each in enumerate(outcome.rounds, 1)
    ]
    return {"mix": frame(mix), "payoffs": frame(payoffs), "worst_case": frame(worst), "rounds": frame(rounds)}
