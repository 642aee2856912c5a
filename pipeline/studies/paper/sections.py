"""The report, as a short replication paper. Whatever it says about results is worked out from the evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from analysis.comparison import format_p
from analysis.tails import P_FLOOR
from pipeline.output.glossary import PAPER
from pipeline.output.report import Section, Table
from pipeline.output.wording import ON_SMALL_P
from pipeline.studies.paper import default_gap, pictures, published
from pipeline.studies.paper.design import AS_SHIPPED
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.sensitivity import CONCLUSIONS
from pipeline.studies.paper.tables import claims_table
from pipeline.studies.paper.verdicts import Claim, Verdict, failing_first
from pipeline.studies.sweep.curve_words import where_the_best_is

Tables = Mapping[str, pl.DataFrame]


_ON_CLAIMS = (
    "Here brackets hold 99% intervals. Each claim has a rule, in the extra column. It holds if its whole "
    "interval meets that rule, fails if none of it does, and otherwise can't be told. A claim with several parts is as "
    "weak as its weakest. It depends on a reconstruction when what decides it is something that we had to guess."
)
_GAP, _SEARCHES, _OTHERS = "The gap in Default", "Searched layouts", "Other strategies, placements and rules"
# Where a claim's evidence is: by words in the claim, or else by its topic.
_EVIDENCE_BY_WORDS = {
    "Default's mean": _GAP,
    "million games": "How many games",
    "near the best possible": _OTHERS,
    "optimal strategy": _SEARCHES,
    "opens predictably": "The paper's adversary",
    "Table 1": "Patterns",
}
_EVIDENCE_BY_TOPIC = {
    "the patterns": "Patterns",
    "the adversaries": "The paper's adversary",
    "the rules summary": _OTHERS,
}


def sections(evidence: Evidence, claims: Mapping[str, Sequence[Claim]], tables: Tables) -> list[Section]:
    return [
        *_verdicts(claims),
        _method(evidence),
        _patterns(evidence, tables),
        _exponents(evidence, tables),
        _adversary(evidence, tables),
        _searches(evidence),
        _others(evidence),
        _precision(evidence, tables),
        _sensitivity(tables["sensitivity"]),
        _default_gap(evidence, tables),
    ]


def _method(evidence: Evidence) -> Section:
    design = evidence.design
    return Section(
        "Method",
        [
            f"This replicates {PAPER}, which is called the paper here. It also tests the advice in a "
            "separate summary of Hasbro's rules, called the rules summary. Each claim names its source. The paper "
            "compares fixed hunting patterns, then hunts in proportion to each square's count of ship positions raised "
            "to an exponent, and concludes that 23 is the exponent that best withstands an adversary. Its code and "
            "its figures are not available, so everything here is rebuilt from its text.",
            f"Each main cell has {design.size:,} games (the paper's size is {published.GAMES:,}). "
            "The paper's adversary "
            f"scouts each exponent {design.scoutings} times, where the paper scouts once, and errors and tests against "
            "it count scoutings, not games. The paper's own experiment, with one scouting, is repeated "
            f"{len(design.scouted_once[published.OPTIMUM])} times. Randomization tests have "
            f"{evidence.measured.redraws:,} redraws. summary.csv gives every cell's games. "
            "No mean is adjusted for luck, since the paper's claims are about its tests of games as they were played.",
            "The text leaves open how parity and finishing work. The defaults were chosen among sixteen readings, "
            "against Table 6, so any agreement with that table is partly our doing. The curve against the paper's "
            "adversary played no part in the choice.",
        ],
    )


def _with_bounds(table: pl.DataFrame, column: str, floor: float, family: int) -> pl.DataFrame:
    floors = {column: floor, f"{column}_holm": floor * family}
    return table.with_columns(
        pl.Series(name, [format_p(p, least) for p in table[name]]) for name, least in floors.items()
    )


def _patterns(evidence: Evidence, tables: Tables) -> Section:
    family, least = len(evidence.measured.tests), 1 / (evidence.measured.redraws + 1)
    theirs = pl.Series(
        "paper_p",
        [None if p is None else format_p(p, 1 / published.REDRAWS) for p in tables["randomization"]["paper_p"]],
    )
    return Section(
        "Patterns",
        [
            "The paper's pictures of its patterns are lost. Five are rebuilt from what its text says of them, and "
            "three from their names alone. None was adjusted to match a published figure.",
            pictures.patterns(evidence),
            "Table 1. Shots to sink the fleet. The gain over Default is the fairer comparison, since it leaves out "
            "any gap in Default itself.",
            Table("table1", tables["table1"]),
            pictures.histograms(evidence),
            "Table 2. The paper counts the games of each length, and adds up how far each count is from Default's. "
            "Beside that sum is what luck alone would give. "
            f"The sums grow with the number of games, and the paper's are for {published.GAMES:,}.",
            Table("table2", tables["table2"]),
            pictures.differences(evidence),
            "These are KS tests against Default, in a form that allows for games of equal length. Of the paper's own "
            "table, only which patterns "
            f"differed at 99% is known. Holm's correction covers all {family} pairs in comparisons.csv. {ON_SMALL_P}",
            Table("ks", _with_bounds(tables["ks"], "ks_p", P_FLOOR, family)),
            "Each pattern's mean less Default's, with its 95% interval from low to high, and a randomization test.",
            Table(
                "randomization",
                _with_bounds(tables["randomization"], "randomization_p", least, family).with_columns(theirs),
            ),
        ],
    )


def _exponents(evidence: Evidence, tables: Tables) -> Section:
    return Section(
        "Exponents",
        [
            "Table 5. The paper calls exponent 1 Probabilities, and exponent inf Prob Max.",
            Table("table5", tables["table5"]),
            pictures.ecdfs(evidence),
            "Table 6. The exponents, against ships placed at random. The defaults were chosen against these means.",
            Table("table6", tables["table6"]),
        ],
    )


def _adversary(evidence: Evidence, tables: Tables) -> Section:
    return Section(
        "The paper's adversary",
        [
            "The paper's adversary watches a shooter's openings, then keeps its ships off the ten squares called most.",
            pictures.openings(evidence),
            pictures.curves(evidence),
            *(where_the_best_is(evidence.measured.grid, fit) for fit in evidence.measured.fits),
            pictures.optimum(evidence),
            "Two scoutings can ban different squares, which moves the mean. Low and high are the 99% interval of the "
            "mean over all of them. The lowest and highest scouting include the luck of their few games, and the "
            "scouting sd does not.",
            Table("adversary", tables["adversary"]),
        ],
    )


def _searches(evidence: Evidence) -> Section:
    text = (
        "A hider need not stop at avoiding ten squares, as the paper's adversary does. A search over whole layouts "
        "gives a lower bound on each exponent's worst case."
    )
    return Section(_SEARCHES, [text, pictures.hardest(evidence)])


def _others(evidence: Evidence) -> Section:
    design = evidence.design
    groups = design.on_uniform, design.density_against, design.density_told
    cells = dict.fromkeys([design.default, design.hunt_target, *(cell for each in groups for cell in each.values())])
    rows = [
        {"strategy": cell.strategy.name, "against": cell.placement.name, "feedback": cell.rules.feedback}
        | {"mean": evidence[cell].mean, "se": evidence[cell].se}
        for cell in cells
    ]
    return Section(
        _OTHERS,
        ["The paper's Default is checkerboard, and weighted is at exponent 23.", Table("others", pl.DataFrame(rows))],
    )


def _precision(evidence: Evidence, tables: Tables) -> Section:
    text = (
        "For each number of games, the table gives how close to the truth 95% of means come, and the least difference "
        "between two means that is significant at 99%. Both are in shots."
    )
    return Section("How many games", [text, Table("precision", tables["precision"]), pictures.precision(evidence)])


def _sensitivity(table: pl.DataFrame) -> Section:
    return Section(
        "Sensitivity",
        [
            "Mean shots with one setting changed at a time. Parity applies to the exponents alone, and the paper's "
            "adversary replaces any other placement.",
            Table("sensitivity", table.drop(*CONCLUSIONS)),
            "Whether each of the main conclusions holds under those settings.",
            Table("conclusions", table.select("setting", *CONCLUSIONS).rename(CONCLUSIONS)),
        ],
    )


def _default_gap(evidence: Evidence, tables: Tables) -> Section:
    table, gaps = tables["default_readings"], default_gap.gaps(evidence)
    theirs, ours, *_ = rows = table.to_dicts()
    nearest = min(rows[1:], key=lambda row: abs(row["gap"]))
    pattern_gaps = (tables["table1"]["mean"] - tables["table1"]["paper_mean"])[1:]

    def quartiles(row: Mapping[str, float]) -> str:
        return f"{row['q1']}, {row['median']} and {row['q3']}"

    return Section(
        _GAP,
        [
            f"Our Default differs from the paper's by {gaps[AS_SHIPPED]:+.2f} shots. {default_gap.conclusion(gaps)} "
            f"The patterns' means differ from the paper's by {min(pattern_gaps):+.2f} to {max(pattern_gaps):+.2f}.",
            "The text can be read in two other ways. With finish=room, a first miss is followed by the roomiest "
            "direction left, as the text says, and not always by the opposite one. With skip_dead, hunting passes "
            "over squares where no ship afloat fits, which the text describes only for the exponents.",
            Table("default_readings", table),
            f"The nearest reading is {nearest['reading']}, which leaves {gaps[nearest['reading']]:+.2f} shots. "
            f"Its sd is {nearest['sd']:.2f}, against {ours['sd']:.2f} under the defaults and the "
            f"paper's {theirs['sd']:.2f}. Its quartiles are {quartiles(nearest)} against {quartiles(theirs)}, and its "
            f"longest game is {nearest['max']} against {theirs['max']}.",
            "The appendix can't decide between the readings. It shows Prob Max alone, so it says nothing of how "
            "Default hunts. On finishing it is split: after a first miss, games 2 and 3 reverse, and games 4, 5 and 8 "
            "don't. Its hits and misses are model-labelled, since the paper lists only the squares.",
        ],
    )


def _verdicts(by_topic: Mapping[str, Sequence[Claim]]) -> list[Section]:
    def where(topic: str, claim: Claim) -> str:
        by_words = (title for words, title in _EVIDENCE_BY_WORDS.items() if words in claim.claim)
        return next(by_words, _EVIDENCE_BY_TOPIC.get(topic, "Exponents"))

    def section(title: str, name: str, claims: Sequence[Claim]) -> Section:
        rows = claims_table(claims).with_columns(pl.Series("evidence", [evidence[claim] for claim in claims]))
        stated = pl.col("paper").alias("the source says")
        rows = rows.select("claim", "verdict", "source", stated, "measured", "evidence", "rule")
        return Section(title, [Table(name, rows, lead=6, first_rows=20, links=["evidence"])])

    evidence = {claim: where(topic, claim) for topic, claims in by_topic.items() for claim in claims}
    failing = [claim for claim in evidence if claim.verdict == Verdict.FAILS]
    others = failing_first(claim for claim in evidence if claim not in failing)
    main = section("The main claims", "main_claims", failing_first(claim for claim in evidence if claim.headline))
    return [
        replace(main, content=[_ON_CLAIMS, *main.content]),
        *([section("All the claims that fail", "failing_claims", failing)] if failing else []),
        section("All the other claims", "other_claims", others),
    ]
