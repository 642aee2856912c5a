"""How many of this machine's cores are ours to use. Ray, left to itself, would count all of them."""

import os

import joblib


def usable_cores() -> int:
    """Counts the cores that `taskset`, a container's quota and a Slurm job all allow."""
    cores = joblib.cpu_count()
    # Not every site confines a job to the cores that it was given.
    allotted = os.environ.get("SLURM_CPUS_ON_NODE", "")
    return min(cores, int(allotted)) if allotted.isdecimal() else cores
