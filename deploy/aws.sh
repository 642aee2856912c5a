#!/usr/bin/env bash
# Starts the machines of vm-cluster.yaml, runs one command there, fetches its results, and stops them come what may:
#   deploy/aws.sh sweep exponent=1..100 store=s3://BUCKET/games
# shellcheck disable=SC2329 # The traps call those functions.
set -u
if [[ $# -eq 0 || $1 == -* ]]; then
    echo "Give a command of the pipeline, as in: $0 sweep exponent=1..100 store=s3://BUCKET/games" >&2
    exit 2
fi
cd "$(dirname "$0")/.." || exit 1

newest_ubuntu() {
    python - <<'PYTHON'
import boto3, yaml
name = "/aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id"
try:
    region = yaml.safe_load(open("deploy/vm-cluster.yaml"))["provider"]["region"]
    print(boto3.client("ssm", region_name=region).get_parameter(Name=name)["Parameter"]["Value"])
except Exception as error:
    raise SystemExit(f"Can't look up Ubuntu's image: {error}\nCheck your AWS keys, or set UBUNTU_IMAGE=ami-...")
PYTHON
}

# In the background, because bash holds its traps back until a foreground command ends.
step() {
    "$@" <&0 &
    wait $!
}

abandon_step() {
    for pid in $(jobs -p); do
        kill "$pid" 2> /dev/null
        wait "$pid"
    done
}

stop_machines() {
    status=$?
    trap '' INT TERM HUP QUIT PIPE
    abandon_step
    echo "Stopping the machines." >&2
    for _ in 1 2 3; do
        # To a file, because the terminal may be gone.
        if ray down --yes "$config" < /dev/null >> "$folder/down.log" 2>&1; then
            echo "The machines are stopped." >&2
            exit "$status"
        fi
    done
    cat >&2 <<WARNING

!!! THE MACHINES MAY STILL BE RUNNING, AND COSTING MONEY !!!
\`ray down\` failed, and $PWD/$folder/down.log says why. Run
    ray down --yes $PWD/$config
or, in the EC2 console, terminate the instances that have the tag ray-cluster-name=battleship.
WARNING
    exit $((status ? status : 1))
}

# New workers take minutes to install everything.
[[ " $*" == *" cluster.patience="* ]] || set -- "$@" cluster.patience=900
set -- "$@" cluster=remote cluster.address=auto
python -m deploy.check_fetched "$@" || exit

image=${UBUNTU_IMAGE:-$(newest_ubuntu)} || exit 1
folder=results/aws/$(date +%Y%m%d-%H%M%S)
config=$folder/vm-cluster.yaml
mkdir -p "$folder" && sed "s/ImageId: UBUNTU_IMAGE/ImageId: $image/" deploy/vm-cluster.yaml > "$config" || exit 1

trap stop_machines EXIT
trap 'exit 130' INT TERM HUP QUIT PIPE
step ray up --yes "$config" || exit 1

# `ray exec` turns every failure into 1, so the status comes back in a file.
step ray exec "$config" "cd ~/battleship && mkdir -p results && {
    python -m pipeline $(printf '%q ' "$@"); echo \$? > results/exit-status; }"

for _ in 1 2 3; do
    if step ray rsync-down "$config" battleship/results/ "$folder/"; then
        echo "The results are in $PWD/$folder." >&2
        exit "$(cat "$folder/exit-status" 2> /dev/null || echo 1)"
    fi
done
echo "The results could not be fetched. Games on S3 are kept, and the same command carries on from them." >&2
exit 1
