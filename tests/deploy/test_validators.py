"""Each file, checked by its own validator or schema."""

import json
import os
import shutil
import stat
import subprocess
from importlib.resources import files

import jsonschema
import kubernetes_validate
import pytest
from ray.scripts.scripts import start

from pipeline.config.request import read_request
from pipeline.output import tracking
from tests.cluster.processes import program
from tests.deploy.files import DEPLOY, WORKFLOW, image_environment, load, pipeline_commands, words
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:kubernetes_validate")

_KUBERNETES = "1.33"


def _run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def _compose_config(folder):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("S3_")}
    return _run(program("docker-compose"), "config", "--format=json", cwd=folder, env=environment)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns(".env"))


def test_compose_has_no_default_secrets(copy):
    refused = _compose_config(copy)
    assert refused.returncode != 0
    assert "make-secrets.sh" in refused.stderr


def test_compose_is_valid_and_keeps_to_loopback(copy):
    assert _run(copy / "make-secrets.sh").returncode == 0
    done = _compose_config(copy)
    assert (done.returncode, done.stderr) == (0, "")
    services = json.loads(done.stdout)["services"]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    token = {"RAY_AUTH_TOKEN": services["head"]["environment"]["RAY_AUTH_TOKEN"]}
    assert services["worker"]["environment"] == token | services["s3"]["environment"]
    assert "-master.telemetry=false" in services["s3"]["command"]


def test_secrets_are_private_distinct_and_made_once(copy):
    _run(copy / "make-secrets.sh")
    first = (copy / ".env").read_text()
    assert stat.S_IMODE((copy / ".env").stat().st_mode) == 0o600
    assert [len(value) for value in {line.partition("=")[2] for line in first.split()}] == [40] * 3
    _run(copy / "make-secrets.sh")
    assert (copy / ".env").read_text() == first


def test_the_image_asks_for_a_token_and_reports_nothing():
    wanted = {"RAY_AUTH_MODE": "token", "RAY_USAGE_STATS_ENABLED": "0", "RAY_USAGE_STATS_REPORT_URL": "disabled"}
    assert (wanted | tracking.QUIET).items() <= image_environment().items()


def test_the_workflow_passes_actionlint():
    done = _run(program("actionlint"), WORKFLOW)
    assert done.returncode == 0, done.stdout


def test_the_cron_job_fits_the_kubernetes_schema():
    manifest = load("kubernetes/nightly.yaml")
    kubernetes_validate.validate(manifest, _KUBERNETES, strict=True)
    manifest["spec"]["jobTemplate"]["spec"]["backofLimit"] = 0
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(manifest, _KUBERNETES, strict=True)


def test_the_ray_cluster_has_valid_pods_and_the_locked_version():
    spec = load("kubernetes/cluster.yaml")["spec"]
    for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
        kubernetes_validate.validate({"apiVersion": "v1", "kind": "Pod", **group["template"]}, _KUBERNETES, strict=True)
    assert f"ray=={spec['rayVersion']}" in (ROOT / "requirements.lock").read_text().split()


def test_the_ray_cluster_names_its_autoscaler():
    """Only then does KubeRay keep a stopped Ray container from restarting in its old pod."""
    assert load("kubernetes/cluster.yaml")["spec"]["autoscalerOptions"]["version"] == "v2"


def test_kubernetes_workers_get_the_stores_keys_and_no_other_secret():
    (group,) = load("kubernetes/cluster.yaml")["spec"]["workerGroupSpecs"]
    (worker,) = group["template"]["spec"]["containers"]
    sources = {entry["name"]: entry["valueFrom"]["secretKeyRef"] for entry in worker["env"]}
    assert {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ENDPOINT_URL"} <= set(sources)
    for name, source in sources.items():
        assert name.startswith("AWS_")
        assert source == {"name": "battleship-services", "key": name, "optional": True}
    assert "envFrom" not in worker


def test_the_launcher_config_fits_rays_schema():
    config = load("vm-cluster.yaml")
    jsonschema.validate(config, json.loads((files("ray") / "autoscaler" / "ray-schema.json").read_text()))
    for command in (line for key in config if key.endswith("_commands") for line in config[key]):
        assert _run("bash", "-n", "-c", command).returncode == 0, command


def test_ray_knows_every_option_that_it_is_started_with():
    services, launcher = load("compose.yaml")["services"], load("vm-cluster.yaml")
    commands = [services[name]["command"] for name in ("head", "worker")]
    commands += [launcher[f"{name}_start_ray_commands"][-1] for name in ("head", "worker")]
    for command in commands:
        options = start.make_context(
            "start", words(command.partition("ray start")[2].replace("${WORKER_CPUS:-2}", "2"))
        )
        assert options.params["head"] != bool(options.params["address"])


@pytest.mark.parametrize("name", pipeline_commands())
def test_a_shell_and_the_pipeline_accept_each_command(name, folder):
    line = pipeline_commands()[name]
    assert _run("bash", "-n", "-c", line).returncode == 0
    command, *arguments = words(line.partition("-m pipeline ")[2])
    assert read_request(command, arguments).given >= {argument.partition("=")[0] for argument in arguments}
