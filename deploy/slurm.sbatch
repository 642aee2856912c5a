#!/bin/bash
# Runs one command of the pipeline on a Ray that spans the job's nodes. From a folder that every node can see:
#   sbatch --nodes=4 --cpus-per-task=16 --mem=32G --time=4:00:00 deploy/slurm.sbatch sweep exponent=1..100 games=1e8
#SBATCH --job-name=battleship
#SBATCH --ntasks-per-node=1
#SBATCH --requeue
#SBATCH --open-mode=append
# Two minutes before the time limit, warn this script alone, so that Ray lives on while the games are saved.
#SBATCH --signal=B:USR1@120
set -u

# Runs on every node. The first starts Ray's head, and the others read its address from their input.
# Each prints one line, that address or "failed", and clears its Ray away when its input ends.
ray_node() {
    folder=$(mktemp -d "/tmp/bs$SLURM_JOB_ID.XXXX") || { echo failed; return 1; } # Sockets need a short path.
    trap 'trap "" TERM; [[ -z ${!-} ]] || { kill -KILL -- -$!; wait; } 2> /dev/null; rm -rf "$folder"' EXIT
    trap exit TERM

    # A node's own name may stand for loopback there, as on Debian.
    name=$(scontrol show node "$SLURMD_NODENAME" | sed -n 's/.*NodeAddr=\([^ ]*\).*/\1/p')
    address=$({ getent ahostsv4 "$name"; hostname -I; } | awk '$1 !~ /^127\./ { print $1; exit }')

    # The system chooses every port, so that jobs can share a node. Some are chosen here, because Ray would give its
    # helpers only 15 seconds to choose theirs, and on a network disk they can take longer.
    read -ra spare < <(python -c 'import socket
print(*(each.getsockname()[1] for each in [socket.create_server(("", 0)) for _ in range(5)]))')
    options=(--block --node-ip-address="$address" --temp-dir="$folder" --num-cpus="$SLURM_CPUS_ON_NODE" --num-gpus=0
        --object-store-memory=$((200000000 + 8000000 * SLURM_CPUS_ON_NODE))
        --min-worker-port=0 --max-worker-port=0 --dashboard-agent-listen-port="${spare[0]}"
        --dashboard-agent-grpc-port="${spare[1]}" --metrics-export-port="${spare[2]}" --runtime-env-agent-port="${spare[3]}")
    if [[ $SLURM_NODEID == 0 ]]; then
        options+=(--head --port=0 --ray-client-server-port="${spare[4]}" --include-dashboard=false)
    else
        read -r head || return
        options+=(--address="$head")
    fi

    # Without this file in its home, Ray's head asks the clouds' metadata services where it is running.
    echo '{}' > "$folder/ray_bootstrap_config.yaml"
    export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} PYTHONUSERBASE=${PYTHONUSERBASE:-$HOME/.local}
    set -m # Ray gets a process group, to be killed whole. Asked to stop, it can take longer than Slurm waits.
    HOME=$folder NUMBA_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 \
        ray start "${options[@]}" > "$folder/log" 2>&1 < /dev/null &
    set +m
    until [[ -s $folder/ray_current_cluster ]]; do
        kill -0 $! 2> /dev/null || { cat "$folder/log" >&2; echo failed; return 1; }
        sleep 0.2
    done
    echo "Ray is up on $SLURMD_NODENAME ($address), with CPUs: $SLURM_CPUS_ON_NODE." >&2
    printf '%s\n' "$(< "$folder/ray_current_cluster")"
    while read -r _; do :; done
}

start_ray() {
    coproc srun --ntasks="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --cpu-bind=none --export=ALL --input=all --wait=0 \
        --kill-on-bad-exit=0 bash -c "$(declare -f ray_node); ray_node"
    from_nodes=${COPROC[0]} to_nodes=${COPROC[1]}
    for ((started = 0; started < SLURM_JOB_NUM_NODES; started++)); do
        read -r -u "$from_nodes" RAY_ADDRESS && [[ $RAY_ADDRESS != failed ]] || return 1
        ((started)) || echo "$RAY_ADDRESS" >&"$to_nodes"
    done
    export RAY_ADDRESS
}

stop_ray() {
    exec {to_nodes}>&-
    while [[ $(jobs -rp) ]]; do wait; done
}

stop_sweep() {
    stopped_by=$1
    [[ -z $driver ]] || kill "$driver" 2> /dev/null
    driver= # A second signal would interrupt the saving.
}

fail() {
    echo "error: $2" >&2
    exit "$1"
}

requeues=${SLURM_RESTART_COUNT:-0} most_requeues=${MAX_REQUEUES:-10}
[[ ${SLURM_JOB_ID-} && $# -gt 0 ]] || fail 2 "Submit this with a command, as in: sbatch deploy/slurm.sbatch sweep games=1e8"
[[ $most_requeues =~ ^(0|[1-9][0-9]*)$ ]] || fail 2 "MAX_REQUEUES must be a whole number, not '$most_requeues'."
command -v ray > /dev/null || fail 2 "ray is not on PATH. Activate the project's Python environment before sbatch."

RAY_AUTH_TOKEN=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
export RAY_AUTH_TOKEN RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=disabled
unset RAY_ADDRESS

driver='' stopped_by='' status=130
trap 'stop_sweep "${stopped_by:-limit}"' USR1
trap 'driver=; stopped_by=slurm' TERM # Slurm sends this to the driver too.
if ! start_ray; then
    stop_ray
    fail 1 "Ray did not start on every node. The reason is above."
elif [[ -z $stopped_by ]]; then
    # Only Ray's own processes need a private home. Workers run users' code, which must find the user's files.
    job=$(python -c 'import json, os
print(json.dumps({"runtime_env": {"env_vars": {"HOME": os.path.expanduser("~")}}}))')
    RAY_JOB_CONFIG_JSON_ENV_VAR=$job python -m pipeline "$@" cluster=remote &
    driver=$!
    [[ -z $stopped_by ]] || stop_sweep "$stopped_by"
    while kill -0 $! 2> /dev/null; do wait $!; done # A signal cuts a wait short.
    wait $!
    status=$? driver=
fi
stop_ray

# 143 is from a driver that was stopped before it could listen.
[[ $stopped_by == limit && ($status == 130 || $status == 143) ]] || exit "$status"
((requeues < most_requeues)) ||
    fail 1 "Out of time after $requeues requeues (MAX_REQUEUES). The games are kept: submit it again to carry on."
echo "The time limit is near. Requeueing, $((requeues + 1)) of at most $most_requeues times." >&2
scontrol requeue "$SLURM_JOB_ID" || fail 1 "Slurm would not requeue the job. The games are kept: submit it again."
