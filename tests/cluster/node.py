"""Runs a Ray worker node with one CPU. `ray start --address` refuses to while Ray is held to loopback."""

import signal
import sys

from ray._private.node import Node
from ray._private.parameter import RayParams

if __name__ == "__main__":
    ports = ("dashboard_agent_listen_port", "metrics_agent_port", "metrics_export_port", "runtime_env_agent_port")
    parameters = RayParams(
        gcs_address=sys.argv[1],
        node_ip_address="127.0.0.1",
        num_cpus=1,
        num_gpus=0,
        object_store_memory=100_000_000,
        min_worker_port=0,
        max_worker_port=0,
        **dict(zip(ports, map(int, sys.argv[2:]), strict=True)),
    )
    Node(parameters, head=False, spawn_reaper=False)
    print("started", flush=True)
    signal.pause()
