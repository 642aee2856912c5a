"""The strategy advice of a summary of Hasbro's rules. None of it is the paper's."""

from collections.abc import Iterator
from functools import partial

from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.verdicts import LARGE, Claim, Source, Verdict, above

_claim = partial(Claim, source=Source.RULES_SUMMARY)


def claims(evidence: Evidence) -> Iterator[Claim]:
    design = evidence.design
    saving = evidence.saving(design.default, over=design.hunt_target)
    yield _claim(
        "The checkerboard beats random hunting",
        "by a wide margin",
        f"by {saving}",
        above(saving, LARGE),
        f"checkerboard saves over {LARGE:g} shot on hunt_target.",
    )
    density, rival = design.on_uniform["density"], design.on_uniform["posterior"]
    beaten = above(evidence.saving(rival, over=density)) == Verdict.HOLDS
    yield _claim(
        "Density is optimal",
        "optimal",
        f"{evidence.mean(density)} against uniform layouts, where posterior takes {evidence.mean(rival)}",
        Verdict.FAILS if beaten else Verdict.UNTOLD,
        "It fails if posterior saves more than 0 shots. No simulation could prove it.",
    )
    told = design.density_told
    for feedback, rule in (("sunk", "naming it only when it sinks"), ("silent", "announcing nothing")):
        saving = evidence.saving(told["named"], over=told[feedback])
        yield _claim(
            f"Naming the ship at each hit makes the game much easier than {rule}",
            "much easier",
            f"it saves density {saving}",
            above(saving, LARGE),
            f"It saves density over {LARGE:g} shot on rules.feedback={feedback}.",
        )
    hidden = design.density_against
    for claim, other in (
        ("Against density, hiding off the centre and not flush with the edges beats hiding at random", "random"),
        ("Against density, hiding that way beats hiding on the edges", "edges"),
    ):
        gain = evidence.mean(hidden["ring"]) - evidence.mean(hidden[other])
        yield _claim(
            claim,
            "advised, partly with human opponents in mind",
            f"against ring it takes {gain:+.2f} shots, compared with {other}",
            above(gain),
            f"density takes longer against ring than against {other}. People were not tested.",
        )
