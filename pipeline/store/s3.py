"""A store's files in an S3 bucket. Conditional writes stand in for a folder's lock."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import boto3
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    NoCredentialsError,
    ParamValidationError,
    PartialCredentialsError,
)

from pipeline.errors import BadInput, RunFailed
from pipeline.store.files import Change
from pipeline.support.messages import warn

T = TypeVar("T")
_LOST_RACE = {"PreconditionFailed", "ConditionalRequestConflict", "NoSuchKey"}
_ACCESS = "Check the bucket's name, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, off AWS, AWS_ENDPOINT_URL."


class Bucket:
    def __init__(self, location: str, patience: float) -> None:
        self._location, self._patience = location, patience
        self._bucket, _, prefix = location.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix.strip('/')}/".lstrip("/")
        if not self._bucket or "@" in location:
            raise BadInput(f"The store must be s3://bucket/prefix, with credentials in the environment. {_ACCESS}")
        self._has_answered = False
        config = Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 2}, max_pool_connections=16)
        try:
            self._client = boto3.Session().client("s3", config=config)
        except (BotoCoreError, ValueError) as error:
            raise BadInput(f"Can't use {location}: {error}. {_ACCESS}") from None

    def read(self, path: str) -> bytes | None:
        return self._patiently(lambda: self._get(path)[0])

    def update(self, path: str, change: Change) -> None:
        def attempt() -> bool:
            old, tag = self._get(path)
            if (new := change(old)) is not None:
                condition = {"IfMatch": tag} if tag else {"IfNoneMatch": "*"}
                try:
                    self._client.put_object(**self._key(path), Body=new, **condition)
                except ClientError as error:
                    if error.response["Error"]["Code"] not in _LOST_RACE:
                        raise
                    return False
            return True

        for _ in range(100):
            if self._patiently(attempt):
                return
        raise RunFailed(
            f"{self._location} keeps refusing to replace {path}. The server must support conditional writes."
        )

    def find(self, folder: str) -> Iterator[str]:
        def keys() -> list[str]:
            prefix = self._prefix + f"{folder}/".lstrip("/")
            pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=prefix)
            return [entry["Key"] for page in pages for entry in page.get("Contents", [])]

        return (key.removeprefix(self._prefix) for key in self._patiently(keys))

    def check_writable(self) -> None:
        try:
            self._patiently(lambda: self._client.put_object(**self._key(".probe"), Body=b"probe"))
        except RunFailed as error:
            raise BadInput(str(error)) from None

    def _key(self, path: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": self._prefix + path}

    def _get(self, path: str) -> tuple[bytes | None, str | None]:
        try:
            reply = self._client.get_object(**self._key(path))
        except ClientError as error:
            if error.response["Error"]["Code"] == "NoSuchKey":
                return None, None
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
                if not self._has_answered:
                    raise BadInput(f"Can't use {self._location}: {error}. {_ACCESS}") from None
                if deadline is None and _may_pass(error):
                    deadline = time.monotonic() + self._patience
                    warn(f"{self._location} does not answer. Trying again for {self._patience:g} seconds.")
                if deadline is None or time.monotonic() > deadline or _is_exiting():
                    raise RunFailed(
                        f"Can't use {self._location}: {error}. Mend that, then run the same command again; "
                        "the games stored so far are kept."
                    ) from None
                time.sleep(1)


def _is_exiting() -> bool:
    """After Ctrl-C, Python waits for the threads that read the store. It has no public way to tell them."""
    return getattr(threading, "_SHUTTING_DOWN", False)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, ClientError):
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        return status >= 500 or status in (408, 429)
    return not isinstance(error, NoCredentialsError | PartialCredentialsError | ParamValidationError)
