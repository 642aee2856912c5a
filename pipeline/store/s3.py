"""A store's files in an S3 bucket. Conditional writes keep writers from undoing each other's work."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from posixpath import commonprefix, dirname
from typing import Any, TypeVar

import boto3
import botocore.session
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    NoCredentialsError,
    ParamValidationError,
    PartialCredentialsError,
)

from pipeline.credentials import without_credentials
from pipeline.errors import BadInput, RunFailed
from pipeline.store.files import MOST_ATTEMPTS, Change, Stamp
from pipeline.support.messages import warn
from pipeline.support.waiting import in_threads
from sim.errors import in_seconds

T = TypeVar("T")
_LOST_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}
_NOT_IMPLEMENTED = 501
_KEYS_FOR_A_REQUEST = 20
_INSTANCE_ROLE = "iam-role"
_ACCESS = "Check the bucket's name, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, off AWS, AWS_ENDPOINT_URL."
_PERMISSIONS = (
    "The keys need s3:ListBucket on the bucket, and s3:GetObject on what is in it; s3:PutObject to add games, and "
    "s3:DeleteObject to delete cells."
)


def _stamp(size: int, tag: str) -> Stamp:
    return f"{size}-" + tag.strip('"')


class Bucket:
    threads = 16

    def __init__(
        self,
        location: str,
        patience: float,
        endpoint: str | None = None,
        region: str | None = None,
        instance_role: bool = True,
    ) -> None:
        """`endpoint` and `region` apply where this machine's own settings give none."""
        self._location, self._patience = location, patience
        self._bucket, _, prefix = location.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix.strip('/')}/".lstrip("/")
        if not self._bucket or "@" in location:
            raise BadInput(f"The store must be s3://bucket/prefix, with credentials in the environment. {_ACCESS}")
        self._has_answered, self._warned_at = False, -patience
        config = Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 2}, max_pool_connections=32)
        try:
            self._session = botocore.session.get_session()
            if not instance_role:  # A worker without keys would otherwise ask the cloud's metadata service.
                self._session.get_component("credential_provider").remove(_INSTANCE_ROLE)
            session = boto3.Session(botocore_session=self._session)
            self._client = session.client("s3", session.region_name or region, config=config)
            if endpoint and not self._own_endpoint():
                self._client = session.client("s3", session.region_name or region, endpoint_url=endpoint, config=config)
        except (BotoCoreError, ValueError) as error:
            raise BadInput(f"Can't use {location}: {error}. {_ACCESS}") from None

    def _own_endpoint(self) -> str | None:
        endpoint = self._client.meta.endpoint_url
        return None if endpoint.endswith(".amazonaws.com") else endpoint

    def directions(self) -> tuple[str, Mapping[str, Any]]:
        return self._location, {
            "endpoint": (endpoint := self._own_endpoint()) and without_credentials(endpoint),
            "region": self._client.meta.region_name,
            "instance_role": getattr(self._session.get_credentials(), "method", None) == _INSTANCE_ROLE,
        }

    def read(self, path: str) -> bytes | None:
        return self._patiently(lambda: self._get(path)[0])

    def update(self, path: str, change: Change, *, likely_new: bool = False) -> Stamp:
        def attempt(is_new: bool) -> Stamp | None:
            old, tag = (None, "") if is_new else self._get(path)
            if (new := change(old)) is None:
                return _stamp(len(old or b""), tag)
            tag = self._put_if(path, new, {"IfMatch": tag} if tag else {"IfNoneMatch": "*"})
            return _stamp(len(new), tag) if tag else None

        for number in range(MOST_ATTEMPTS):
            if stamp := self._patiently(partial(attempt, likely_new and not number)):
                return stamp
        raise RunFailed(
            f"{self._location} keeps refusing to replace {path}. The server must support conditional writes."
        )

    def _put_if(self, path: str, data: bytes, condition: Mapping[str, str]) -> str:
        """The new ETag, or nothing if the condition doesn't hold."""
        try:
            return self._client.put_object(**self._key(path), Body=data, **condition)["ETag"]
        except ClientError as error:
            if error.response["Error"]["Code"] in _LOST_RACE:
                return ""
            if _status(error) == _NOT_IMPLEMENTED and condition:
                raise self._unsafe("doesn't implement") from None
            raise

    def delete(self, path: str) -> None:
        self._patiently(lambda: self._client.delete_object(**self._key(path)))

    def stamps(self, folder: str) -> dict[str, Stamp]:
        names = {entry["Key"].removeprefix(f"{self._prefix}{folder}/"): entry for entry in self._entries(folder)}
        return {name: _stamp(entry["Size"], entry["ETag"]) for name, entry in names.items() if "/" not in name}

    def find(self, folder: str) -> Iterator[str]:
        return (entry["Key"].removeprefix(self._prefix) for entry in self._entries(folder))

    def _entries(self, folder: str) -> Iterator[dict[str, Any]]:
        entries, goes_on = self._page(prefix := self._prefix + f"{folder}/".lstrip("/"))
        yield from entries
        while goes_on:
            entries, goes_on = self._page(prefix, **goes_on)
            yield from entries

    def _page(self, prefix: str, **start: object) -> tuple[list[dict[str, Any]], dict[str, str]]:
        reply = self._patiently(lambda: self._client.list_objects_v2(Bucket=self._bucket, Prefix=prefix, **start))
        goes_on = {"ContinuationToken": reply["NextContinuationToken"]} if reply.get("IsTruncated") else {}
        return reply.get("Contents", []), goes_on

    def existing(self, folders: Collection[str]) -> set[str]:
        """One listing answers for them all, unless it would cost more than asking about each."""
        common, most = commonprefix(list(folders)).rpartition("/")[0], _KEYS_FOR_A_REQUEST * len(folders)
        paths = list(islice(self.find(common), most + 1))
        if len(paths) > most:
            pages = in_threads(lambda folder: self._page(f"{self._prefix}{folder}/", MaxKeys=1), folders, self.threads)
            return {folder for folder, (entries, goes_on) in zip(folders, pages, strict=True) if entries or goes_on}
        parents = {parent for path in {*map(dirname, paths)} for parent in (path, dirname(path))}
        return parents & {*folders}

    def check_writable(self) -> None:
        try:
            self._patiently(lambda: self._client.put_object(**self._key(".probe"), Body=b"probe"))
            for false in ({"IfMatch": f'"{"0" * 32}"'}, {"IfNoneMatch": "*"}):
                if self._patiently(partial(self._put_if, ".probe", b"probe", false)):
                    raise self._unsafe("ignores")
        except RunFailed as error:
            raise BadInput(str(error)) from None

    def _unsafe(self, how: str) -> BadInput:
        return BadInput(
            f"The server of {self._location} {how} conditional writes (If-Match and If-None-Match), so two writers "
            "could undo each other's games. Upgrade it, or give another store=..., such as a folder."
        )

    def _key(self, path: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": self._prefix + path}

    def _get(self, path: str) -> tuple[bytes | None, str]:
        try:
            reply = self._client.get_object(**self._key(path))
        except ClientError as error:
            if error.response["Error"]["Code"] == "NoSuchKey":
                return None, ""
            raise
        return reply["Body"].read(), reply["ETag"]

    def _patiently(self, action: Callable[[], T]) -> T:
        """Waits out a server that has gone away. One that has never answered is a wrong setting."""
        deadline = None
        while True:
            try:
                result, self._has_answered = action(), True
                return result
            except (BotoCoreError, ClientError) as error:
                if isinstance(error, ClientError) and error.response["Error"]["Code"] == "AccessDenied":
                    # Without leave to list, S3 gives this answer for any key that is missing.
                    raise BadInput(f"Can't use {self._location}: {error}. {_PERMISSIONS} {_ACCESS}") from None
                if not self._has_answered:
                    raise BadInput(f"Can't use {self._location}: {error}. {_ACCESS}") from None
                if deadline is None and _may_pass(error):
                    deadline = time.monotonic() + self._patience
                    self._warn_of_silence()
                if deadline is None or time.monotonic() > deadline or _is_exiting():
                    raise RunFailed(
                        f"Can't use {self._location}: {error}. Mend that, then run the same command again; "
                        "the games stored so far are kept."
                    ) from None
                time.sleep(1)

    def _warn_of_silence(self) -> None:
        if self._patience and time.monotonic() > self._warned_at + min(self._patience, 60):  # Once for all threads.
            self._warned_at = time.monotonic()
            warn(f"{self._location} does not answer. Trying again for {in_seconds(self._patience)}.")


def _is_exiting() -> bool:
    """After Ctrl-C, Python waits for the threads that read the store. It has no public way to tell them."""
    return getattr(threading, "_SHUTTING_DOWN", False)


def _status(error: ClientError) -> int:
    return error.response["ResponseMetadata"]["HTTPStatusCode"]


def _may_pass(error: Exception) -> bool:
    if isinstance(error, ClientError):
        status = _status(error)
        return (status >= 500 and status != _NOT_IMPLEMENTED) or status in (408, 429)
    return not isinstance(error, NoCredentialsError | PartialCredentialsError | ParamValidationError)
