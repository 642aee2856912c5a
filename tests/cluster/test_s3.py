"""`store=s3://...`, against SeaweedFS."""

import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.store.s3 import Bucket
from tests.cluster.relay import Relay
from tests.cluster.sweeps import CELLS, GAMES, GRID, wait_for_middle
from tests.support import QUICK, ROOT, free_port, stored_games

pytestmark = pytest.mark.slow

FEWER = (*(word for word in GRID if not word.startswith("games")), "games=1000")


@pytest.fixture
def on_s3(command, s3_store):
    return lambda *words: command(*words, f"store={s3_store}")


def test_sweep_top_up_and_analyze(on_s3, s3_server, s3_store, folder, undisturbed):
    assert on_s3("sweep", *FEWER, *QUICK).status == 0
    assert on_s3("analyze", *GRID, *QUICK).status == 2
    assert f"Playing {CELLS * (GAMES - 1000):,} games" in on_s3("sweep", *GRID, *QUICK, "out=swept").err
    assert s3_server.games(s3_store, folder) == undisturbed
    assert on_s3("analyze", *GRID, *QUICK, "out=analysed").status == 0
    assert Path("analysed/summary.csv").read_text() == Path("swept/summary.csv").read_text()


def test_scan_games_reads_the_shards_and_no_stray_file(on_s3, s3_server, s3_store, undisturbed):
    assert on_s3("sweep", *GRID, *QUICK).status == 0
    stray = s3_server.shards(s3_store)[0].replace(".parquet", " copy.parquet")
    s3_server.client.put_object(Bucket=s3_server.bucket, Key=stray, Body=b"stray")
    scanned = pipeline.scan_games(s3_store).group_by("exponent", "placement").agg(pl.col("shots").cast(int).sum())
    assert sorted(scanned.collect()["shots"]) == sorted(map(sum, undisturbed.values()))


def test_a_store_of_format_2_is_upgraded_in_place(on_s3, s3_server, s3_store, folder):
    released, prefix = ROOT / "tests/stores/format-2/games", s3_store.removeprefix(f"s3://{s3_server.bucket}/")
    for path in filter(Path.is_file, released.rglob("*")):
        key = f"{prefix}/{path.relative_to(released)}"
        s3_server.client.put_object(Bucket=s3_server.bucket, Key=key, Body=path.read_bytes())
    assert "Upgrading" in on_s3("sweep", "strategy=density", "placement=random", "games=10", *QUICK).err
    assert stored_games(released).items() < s3_server.games(s3_store, folder).items()
    assert {pl.read_parquet_schema(path)["shots"] for path in folder.rglob("*.parquet")} == {pl.Int64}
    assert on_s3("store").status == 0


def test_damaged_shards_are_named_and_played_again(on_s3, s3_server, s3_store, folder, undisturbed):
    assert on_s3("sweep", *GRID, *QUICK).status == 0
    client, bucket = s3_server.client, s3_server.bucket
    cut, emptied, deleted, *_ = s3_server.shards(s3_store)
    client.put_object(Bucket=bucket, Key=cut, Body=client.get_object(Bucket=bucket, Key=cut)["Body"].read()[:-40])
    client.put_object(Bucket=bucket, Key=emptied, Body=b"")
    client.delete_object(Bucket=bucket, Key=deleted)
    client.put_object(Bucket=bucket, Key=f"{cut}.bak", Body=b"stray")

    checked, refused, mended = on_s3("store"), on_s3("analyze", *GRID, *QUICK), on_s3("sweep", *GRID, *QUICK)
    assert (refused.status, mended.status) == (2, 0)
    for done in (checked, refused, mended):
        for fault in (f"{cut} is truncated", f"{emptied} is empty", f"{deleted} is missing"):
            assert fault in done.out + done.err
    assert s3_server.games(s3_store, folder) == undisturbed


def test_duel_replay_and_store_say_what_they_say_of_a_folder(on_s3, command):
    cell = ("exponent=23", "placement=random", "games=200")
    for run, out in ((on_s3, "s3"), (command, "folder")):
        assert run("sweep", *cell, *QUICK).status == 0
        assert run("duel", "a=weighted", "b=checkerboard", "games=200", f"out={out}", *QUICK).status == 0
        listed = run("store")
        assert listed.status == 0
        assert "checkerboard" in listed.out
    assert Path("s3/duel.csv").read_text() == Path("folder/duel.csv").read_text()
    replayed = on_s3("replay", *cell, "game=longest")
    assert replayed.status == 0
    assert replayed.out == command("replay", *cell, "game=longest").out


def test_no_update_is_lost_between_writers(s3_store):
    def count_up(bucket):
        for _ in range(25):
            bucket.update("count", lambda old: b"%d" % (int(old or 0) + 1))

    buckets = [Bucket(s3_store, 60) for _ in range(3)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(count_up, buckets))
    assert buckets[0].read("count") == b"75"


def test_two_sweeps_at_once(launch, s3_server, s3_store, folder, undisturbed):
    runs = [launch("sweep", *grid, *QUICK, "cluster.task_games=3", f"store={s3_store}") for grid in (GRID, FEWER)]
    assert [run.finish().status for run in runs] == [0, 0]
    assert s3_server.games(s3_store, folder) == undisturbed


@pytest.mark.parametrize("wrong", ["bucket", "secret", "endpoint", "no keys", "keys in the address"])
def test_a_wrong_setting_is_refused_and_shows_no_secret(command, s3_server, s3_store, monkeypatch, wrong):
    key, secret = (s3_server.environment[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"))
    store = {"bucket": "s3://no-such-bucket/games", "keys in the address": f"s3://{key}:{secret}@bucket/games"}
    if wrong == "secret":
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", secret := secret[::-1])
    if wrong == "endpoint":
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    if "keys" in wrong:
        monkeypatch.delenv("AWS_ACCESS_KEY_ID")
        monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    done = command("sweep", *GRID, *QUICK, f"store={store.get(wrong, s3_store)}")
    assert done.status == 2
    assert "AWS_ENDPOINT_URL" in done.err
    assert key not in done.err and secret not in done.err


def test_ctrl_c_does_not_wait_for_reads_that_keep_failing(launch, s3_server, s3_store):
    with Relay(int(s3_server.environment["AWS_ENDPOINT_URL"].rpartition(":")[2])) as relay:
        relay.fault = lambda path: 503 if path.endswith("cell.json") else None
        run = launch("sweep", *GRID, *QUICK, f"store={s3_store}", env={"AWS_ENDPOINT_URL": f"http://{relay.address}"})
        run.wait_for(lambda: "does not answer" in run.err, "it warned")
        run.signal_group(signal.SIGINT)
        assert run.finish(120).status == 130


def test_sweeps_wait_for_a_restarted_server_or_stop_cleanly(launch, s3_server, s3_store, command, folder, undisturbed):
    """One outage meets three sweeps: one waits, one runs out of patience, and one is interrupted."""
    how = {
        "patient": ("cluster.workers=1", "cluster.task_games=40"),
        "impatient": ("cluster=inline", "cluster.task_games=1", "cluster.patience=1"),
        "interrupted": ("cluster=inline", "cluster.task_games=1"),
    }
    stores = {name: f"{s3_store}/{name}" for name in how}
    runs = {}
    for name, store in stores.items():
        runs[name] = launch("sweep", *GRID, *how[name], "tracking.enabled=false", f"store={store}")
        wait_for_middle(runs[name], lambda: len(s3_server.shards(store)))  # noqa: B023
        runs[name].root.suspend()

    s3_server.process.kill()
    try:
        for run in runs.values():
            run.root.resume()
            run.wait_for(lambda: "does not answer" in run.err, "it warned")  # noqa: B023
        runs["interrupted"].signal_group(signal.SIGINT)
        assert runs["interrupted"].finish(60).status == 130
        assert runs["impatient"].finish().status == 1
        assert "the games stored so far are kept" in runs["impatient"].err
    finally:
        s3_server.start()

    assert runs["patient"].finish().status == 0
    for name in ("impatient", "interrupted"):
        assert command("sweep", *GRID, *QUICK, f"store={stores[name]}").status == 0
    for store in stores.values():
        assert s3_server.games(store, folder) == undisturbed


def test_analysis_and_a_preview_read_no_shard(on_s3, monkeypatch):
    assert on_s3("sweep", *GRID, *QUICK).status == 0
    paths, read = [], Bucket.read
    monkeypatch.setattr(Bucket, "read", lambda self, path: paths.append(path) or read(self, path))
    assert on_s3("analyze", *GRID, *QUICK).status == 0
    assert [path for path in paths if not path.endswith(".json")] == []
    for exponents, stored in (("1..50", 3), ("1", 1), ("2", 0)):
        paths.clear()
        done = on_s3("sweep", f"exponent={exponents}", "placement=random", "games=1e10", "preview=true")
        assert done.out.count(f"{10**10 - GAMES:,}  ") == stored
        assert len(paths) == 1 + 2 * stored


def test_listings_go_on_past_their_first_page(s3_store, s3_server):
    bucket = Bucket(s3_store, 60)
    with ThreadPoolExecutor(4) as threads:
        written = list(threads.map(lambda k: bucket.update(f"a/b/{k}", lambda _: b"x", likely_new=True), range(1010)))
    assert bucket.stamps("a/b") == {str(k): stamp for k, stamp in enumerate(written)}
    assert bucket.existing(["a/b", "a/c", "a/bb"]) == {"a/b"}


def test_cells_can_be_deleted(command, s3_server, s3_store):
    assert command("sweep", "exponent=1,2", "placement=random", "games=50", f"store={s3_store}", *QUICK).status == 0
    assert "Deleted 50 games" in command("store", f"store={s3_store}", "exponent=1", "delete=true", "yes=true").out
    assert ["exponent=2/" in key for key in s3_server.shards(s3_store)] == [True]
    assert command("store", f"store={s3_store}").out.endswith("50 games in 1 cell.\n")
