"""SeaweedFS and an MLflow server, on loopback."""

import secrets
import sys
import urllib.request
from contextlib import ExitStack, suppress

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from pipeline.output import tracking
from tests.cluster.processes import Tree, program
from tests.support import free_port, stored_games


def weed_ports():
    return {
        f"{name}.{kind}": free_port() for name in ("master", "volume", "filer", "s3") for kind in ("port", "port.grpc")
    }


class S3Server(ExitStack):
    bucket = "battleship"

    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._ports = weed_ports()
        key, secret, url = secrets.token_hex(10), secrets.token_hex(20), f"http://127.0.0.1:{self._ports['s3.port']}"
        self.environment = {
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_ENDPOINT_URL": url,
            "AWS_REGION": "us-east-1",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_CONFIG_FILE": str(folder / "none"),
            "AWS_SHARED_CREDENTIALS_FILE": str(folder / "none"),
        }
        self.client = boto3.Session(key, secret, region_name="us-east-1").client(
            "s3", endpoint_url=url, config=Config(retries={"total_max_attempts": 1})
        )

    def start(self):
        flags = [f"-{name}={port}" for name, port in self._ports.items()]
        flags += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3", "-s3.port.iceberg=0"]
        flags += [
            "-master.volumeSizeLimitMB=64",
            "-volume.max=30",
            "-volume.minFreeSpace=0",
            "-volume.preStopSeconds=0",
        ]
        command = [program("weed"), "server", f"-dir={self._folder}", *flags]
        self.process = self.enter_context(Tree(command, self._folder, self.environment))
        self.process.wait_for(self._takes_writes, "SeaweedFS took a write", 0.3)
        return self

    def _takes_writes(self):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets().get("Buckets"):
                self.client.create_bucket(Bucket=self.bucket)
            return self.client.put_object(Bucket=self.bucket, Key="ready", Body=b"ready")

    def shards(self, store):
        listing = self.client.list_objects_v2(Bucket=self.bucket, Prefix=store.split("/", 3)[3] + "/")
        return [entry["Key"] for entry in listing.get("Contents", []) if entry["Key"].endswith(".parquet")]

    def games(self, store, folder):
        """A store's games, by way of a copy in this folder."""
        for key in self.shards(store):
            (folder / key).parent.mkdir(parents=True, exist_ok=True)
            (folder / key).write_bytes(self.client.get_object(Bucket=self.bucket, Key=key)["Body"].read())
        return stored_games(folder / store.split("/", 3)[3])


def answers(url):
    with suppress(OSError), urllib.request.urlopen(url, timeout=5):
        return True
    return False


def mlflow_server(folder, port):
    command = [sys.executable, "-m", "mlflow", "server", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
    command += [f"--backend-store-uri=sqlite:///{folder}/mlflow.db", f"--artifacts-destination={folder}/artifacts"]
    return Tree(command, folder, tracking.QUIET | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"})
