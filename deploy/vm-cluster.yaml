# Ray's VM launcher on AWS: a head, and spot workers that come and go with the work. From the checkout's root:
#   ray get-auth-token --generate > /dev/null && ray up deploy/vm-cluster.yaml
cluster_name: battleship
max_workers: 8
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
    node_config:
      InstanceType: m7i.xlarge
      ImageId: &ubuntu resolve:ssm:/aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id
      BlockDeviceMappings: &disk
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 40}}
  worker:
    min_workers: 0
    max_workers: 8
    resources: {}
    node_config:
      InstanceType: c7i.4xlarge
      ImageId: *ubuntu
      BlockDeviceMappings: *disk
      InstanceMarketOptions: {MarketType: spot}

file_mounts:
  ~/battleship: .
  ~/.ray/auth_token: ~/.ray/auth_token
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
