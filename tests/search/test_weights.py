"""Fitted weights are a data file like any other."""

import json
from pathlib import Path

import pytest

import pipeline
from sim.players.weights import heading
from sim.rules import Rules
from sim.strategies.posterior import GENERAL
from tests.series.tools import SMALL, cell_of
from tests.support import QUICK, run_process

CONTENT = heading("posterior", Rules(6, 6, (2, 3))) | {"policy": GENERAL.to_json()}
KEYS = "strategy=posterior", "strategy.weights=mine.json", "placement=uniform", *SMALL


def test_a_cell_follows_the_file_s_content_and_not_how_it_was_saved():
    ids = []
    for content, encoding, indent in (CONTENT, "utf-8", None), (CONTENT, "utf-16", 2), (CONTENT | {"a": 1}, "utf-8", 1):
        Path("mine.json").write_text(json.dumps(content, indent=indent), encoding=encoding)
        ids.append(cell_of(*KEYS).id)
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize(
    ("text", "keys", "words"),
    [
        (
            json.dumps(CONTENT),
            "rules.feedback=sunk",
            "are for rules.feedback=named, and the game has rules.feedback=sunk",
        ),
        (json.dumps(CONTENT | {"of": "robust"}), "", "they were fitted for robust"),
        (json.dumps(CONTENT | {"policy": {}}), "", "`fit strategy=posterior`"),
        (json.dumps(CONTENT)[:200], "", "no weights of posterior"),
        ("", "", "no weights of posterior"),
    ],
)
def test_weights_that_do_not_suit_are_refused(command, text, keys, words):
    Path("mine.json").write_text(text)
    done = command("sweep", *KEYS, *keys.split(), *QUICK)
    assert (done.status, words in done.err) == (2, True), done.err


@pytest.mark.slow
def test_a_fit_against_a_placement_beats_the_shipped_weights_on_ray_and_in_a_rerun(folder):
    rules = "rules.size=7", "rules.fleet=[4,3,2]", "rules.feedback=sunk", "placement=edges", "games=4000"
    fitted = pipeline.fit("strategy=posterior", *rules, "effort=0.05", "out=fit", *QUICK)
    before, after = fitted.tables["fit"]["adjusted_mean"]
    assert (after < before - 2, "the fitted posterior takes" in fitted.findings[1]) == (True, True)
    keys = "strategy=posterior", "strategy.weights=null,fit/posterior.json", *rules, "seed=1", "tracking.enabled=false"
    done = run_process("sweep", *keys, "out=out", cwd=folder)
    assert (done.status, "posterior (weights fit/posterior.json) is best" in done.out) == (0, True), done
    assert len(Path("out/timing.json").read_text()) < 1000
    Path("fit/posterior.json").unlink()
    assert pipeline.rerun("out", *QUICK).same


@pytest.mark.slow
def test_a_fit_to_a_file_claims_nothing_of_other_layouts(folder, no_figures):
    Path("one.csv").write_text("layout,start,end\nmine,A1,A3\nmine,C1,C2\n")
    keys = "strategy=posterior", "placement=file", "placement.path=one.csv", *SMALL, "effort=0.002", "games=200"
    first, second, *_ = pipeline.fit(*keys, *QUICK).findings
    assert first.endswith("on the very layouts that they were fitted to.")
    assert second.startswith("On these layouts,")
