"""A damaged or edited record is noticed, and games of several versions can be read side by side."""

import json
import shutil
from pathlib import Path

import pytest

import pipeline
from pipeline.run.fingerprint import _fingerprint
from pipeline.store.cell_record import FORMAT
from sim.engine.games import VERSION
from tests.support import QUICK, ROOT, stored_games
from tests.tournament.entries import ALONG, hand_in

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

STORE = "results/games"
ONE = ("placement=avoid", "placement.scout_games=50", *QUICK)


def edited(**changes):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def both_truncated(path):
    for file in path.parent.iterdir():
        file.write_bytes(file.read_bytes()[:40])


def other_bans(path):
    record = json.loads(path.read_text())
    banned = record["studies"][0]["banned"]
    record["studies"][0]["banned"] = "A1 A2" if isinstance(banned, str) else ["A1 A2", *banned[1:]]
    path.write_text(json.dumps(record))


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "truncated with its shard": both_truncated,
    "other bans": other_bans,
    "null studies": edited(studies=None),
    "no studies": edited(studies=[]),
    "no version": edited(provenance={}),
    "a huge range": edited(completed=[[0, 10**18]]),
    "a range of texts": edited(completed=[["a", "b"]]),
    "another identity": edited(identity={"seed": 1}),
    "another code": edited(code="f0"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_is_named_and_mended(command, folder, damage):
    pipeline.sweep(*ONE, "games=400", "store=calm")
    pipeline.sweep(*ONE, "games=200")
    (path,) = (folder / STORE).rglob("cell.json")
    DAMAGE[damage](path)
    status, out, err = command("store")
    assert (status, path.relative_to(folder).as_posix() in err, " holds " in out) == (1, True, False)
    assert command("analyze", *ONE, "games=200").status == 2
    assert command("sweep", *ONE, "games=400").status == 0
    assert stored_games(STORE) == stored_games("calm")
    assert command("store").status == 0


def test_store_names_a_damaged_tape(command):
    hand_in("strategy", "conf", mine_yaml="recorded: true", mine_py=ALONG)
    pipeline.sweep("strategy=mine", "games=3", "adjust=false", *QUICK)
    assert command("store").status == 0
    (tape,) = Path(STORE).rglob("tape-*.parq")
    tape.write_bytes(tape.read_bytes()[:-20])
    status, _, err = command("store")
    assert (status, f"{tape} is truncated" in err, "put back a copy" in err) == (1, True, True)
    assert "verify=true" not in err


def test_edited_bans_are_noticed_in_a_record_that_has_no_seal(command, folder):
    keys = ("exponent=inf", "placement=avoid", "placement.scoutings=1", "games=2000", *QUICK)
    pipeline.sweep(*keys, "store=calm")
    shutil.copytree(ROOT / "tests/stores/format-1/games", "old")
    assert "warning" not in command("sweep", *keys, "store=old").err
    shutil.copytree(ROOT / "tests/stores/format-1/games", STORE)
    other_bans(next((folder / STORE).glob("strategy=weighted/*/placement=avoid/**/cell.json")))
    assert "cell.json is not borne out by its games" in command("sweep", *keys).err
    assert stored_games("calm").items() <= stored_games(STORE).items()
    assert json.loads((folder / STORE / "store.json").read_text()) == {"format": FORMAT}


def test_old_and_new_code_side_by_side(command, monkeypatch, request):
    keys = ("placement=random", "games=500", *QUICK)
    old = pipeline.sweep("strategy=checkerboard", *keys).summary["code"].item()
    old_duel = pipeline.duel("games=50", *QUICK)
    monkeypatch.setattr("pipeline.run.fingerprint.VERSION", VERSION + 1)
    _fingerprint.cache_clear()
    request.addfinalizer(_fingerprint.cache_clear)
    new, other = pipeline.sweep("strategy=checkerboard,density", *keys).summary["code"]
    pipeline.duel("games=50", *QUICK)

    both = pipeline.analyze("strategy=checkerboard", f"code={old},{new}", *keys)
    assert both.summary["code"].to_list() == [old, new]
    assert both.summary["cell"].n_unique() == 2
    assert both.comparisons["mean_difference", "high"].rows() == [(0, 0)]
    assert f"checkerboard (code {old}) and checkerboard (code {new}) took exactly as many shots" in str(both)
    mixed = pipeline.analyze("strategy=checkerboard,density", f"code={old}", *keys)
    assert mixed.summary["code"].to_list() == [old, other]
    status, _, err = command("analyze", "strategy=checkerboard", "code=f123", *keys)
    assert (status, old in err, new in err) == (2, True, True)
    codes = [path.name.removeprefix("code=") for path in Path(STORE).glob("duels/**/code=*")]
    duels = pipeline.duel("games=50", f"code={','.join(codes)}", *QUICK).tables["duel"]
    assert duels["a_wins"].to_list() == 2 * old_duel.tables["duel"]["a_wins"].to_list()
