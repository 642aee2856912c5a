# Ray's VM launcher on AWS: a head, and spot workers that come and go with the work.
# Start it with aws.sh, which fills in UBUNTU_IMAGE and stops the machines afterwards.
cluster_name: battleship
auth_mode: token  # The launcher sends RAY_AUTH_TOKEN, or else ~/.ray/auth_token, which it makes if need be.
# A new account may have 5 spot vCPUs. docs/cluster.md shows how to get more.
max_workers: &workers 1
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-east-1
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # The driver runs here, so the head plays no games.
    node_config: &machine
      InstanceType: m7i.xlarge
      # The head starts the workers, and the role that Ray gives it may not look an image up by name.
      ImageId: UBUNTU_IMAGE
      BlockDeviceMappings:
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 40, DeleteOnTermination: true}}
      # Should nobody stop it, each machine deletes itself 12 hours after it started.
      InstanceInitiatedShutdownBehavior: terminate
      UserData: |
        #!/bin/sh
        shutdown -h +720
  worker:
    min_workers: 0
    max_workers: *workers
    resources: {}
    node_config:
      <<: *machine
      InstanceType: c7i.xlarge
      InstanceMarketOptions: {MarketType: spot}

file_mounts:
  ~/battleship: .
rsync_exclude: ["**/.git", "**/.git/**"]
rsync_filter: [.gitignore]

setup_commands:
  - cloud-init status --wait > /dev/null; sudo apt-get update && sudo apt-get install -y python3-venv
  - python3 -m venv ~/venv && ~/venv/bin/pip install --no-deps -r ~/battleship/requirements.lock
  - ~/venv/bin/pip install --no-deps --no-build-isolation ~/battleship
  # The launcher reads ~/.bashrc before each command.
  - >-
    grep -q RAY_AUTH_MODE ~/.bashrc || echo 'export PATH=~/venv/bin:$PATH
    RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=disabled' >> ~/.bashrc
head_setup_commands: []
worker_setup_commands: []

head_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --head --port=6379 --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address="$RAY_HEAD_IP:6379"
