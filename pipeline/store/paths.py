"""Where things are in a store."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from pipeline.cells import Job
from pipeline.support.spelling import show
from sim.rules import Rules

MARKER = "store.json"
TOKENS = ".visits"
RECORD = "cell.json"
TALLIES = "tallies.json"
LUCK = "luck.json"
NULL = "__HIVE_DEFAULT_PARTITION__"
OURS = re.compile(
    r"(.*/cell=c\w+/code=f\w+)/(?:cell\.json|games-\d{6}\.parquet|(?:duels|limited|bouts|confirmations)-\d{6}\.parq)"
)
_MAIN_TABLE = "games"


def rules_name(rules: Rules) -> str:
    limits = (f"_{rules.shot_limit}" if rules.shot_limit else "") + ("_wasted" if rules.wastes else "")
    return f"{rules.size}_{'-'.join(map(str, rules.fleet))}_{rules.touching}_{rules.feedback}{limits}"


def job_folder(job: Job) -> str:
    first = job.sides[0]
    parts = job.partitions | {"rules": rules_name(first.rules), "seed": first.seed, "cell": f"c{job.id}"}
    path = "/".join(f"{key}={NULL if value is None else quote(show(value), safe='')}" for key, value in parts.items())
    return path if job.table == _MAIN_TABLE else f"{job.table}/{path}"


def code_folder(job: Job, code: str) -> str:
    """Where the games are that code with this fingerprint played."""
    return f"{job_folder(job)}/code={code}"


def _around_number(folder: str) -> tuple[str, str]:
    # Other tables have other columns. Their own suffix keeps them out of a reader's `**/*.parquet`.
    top = folder.partition("/")[0]
    return (f"{_MAIN_TABLE}-", ".parquet") if "=" in top else (f"{top}-", ".parq")


def shard_path(folder: str, shard: int) -> str:
    prefix, suffix = _around_number(folder)
    return f"{folder}/{prefix}{shard:06}{suffix}"


def tape_path(folder: str, block: int) -> str:
    return f"{folder}/tape-{block:03}.parq"


def tape_blocks(names: Iterable[str]) -> list[int]:
    """The numbers of the blocks in a folder's listing."""
    return sorted(int(found[1]) for name in names if (found := re.fullmatch(r"tape-([0-9]{3})\.parq", name)))


def by_shard(folder: str, by_name: dict[str, str]) -> dict[int, str]:
    """The entries of a folder's listing that are shards, by their numbers."""
    pattern = re.compile("([0-9]{6})".join(map(re.escape, _around_number(folder))))
    return {int(found[1]): value for name, value in by_name.items() if (found := pattern.fullmatch(name))}
