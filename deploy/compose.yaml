# A Ray cluster, MLflow and an S3 store on one machine. docs/cluster.md shows how to use it.
name: battleship

x-image: &image
  image: battleship-pipeline
  pull_policy: never
  init: true

x-token: &token
  RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:?run deploy/make-secrets.sh first}

# The keys have names of their own, so that real AWS keys in your shell are never picked up.
x-s3: &s3
  AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?run deploy/make-secrets.sh first}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run deploy/make-secrets.sh first}
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_DEFAULT_REGION: us-east-1
  AWS_EC2_METADATA_DISABLED: "true"

services:
  s3:
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port asks for keys, so the others stay on the container's loopback.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024
      -volume.max=0 -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0
    environment: *s3
    ports: ["127.0.0.1:8333:8333"]
    volumes: ["games:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  bucket:
    <<: *image
    build: {context: .., dockerfile: deploy/Dockerfile}
    command:
      - python
      - -c
      - |
        import boto3
        s3 = boto3.client("s3")
        if not s3.list_buckets().get("Buckets"):
            s3.create_bucket(Bucket="battleship")
    environment: *s3
    depends_on:
      s3: {condition: service_healthy}

  mlflow:
    <<: *image
    # A host that is not listed gets 403 from everything but /health.
    command: >-
      mlflow server --host=0.0.0.0 --port=5000 --workers=2 --allowed-hosts=mlflow:5000,localhost:5000,127.0.0.1:5000
      --backend-store-uri=sqlite:///results/mlflow.db --artifacts-destination=results/mlartifacts
    environment:
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
    ports: ["127.0.0.1:5000:5000"]
    volumes: ["runs:/home/battleship/results"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:5000/health')"]
      interval: 5s
      start_period: 120s
    restart: unless-stopped

  head:
    <<: *image
    # The driver runs here too, so the head plays no games.
    command: ray start --head --block --port=6379 --num-cpus=0 --dashboard-host=0.0.0.0 --ray-client-server-port=10001
    environment:
      <<: [*token, *s3]
      RAY_ADDRESS: head:6379
      MLFLOW_TRACKING_URI: http://mlflow:5000
    shm_size: 1gb
    ports: ["127.0.0.1:8265:8265", "127.0.0.1:10001:10001"]
    volumes: ["reports:/home/battleship/results"]
    healthcheck:
      test: [CMD, ray, health-check, "--address=head:6379"]
      interval: 10s
      start_period: 120s
    depends_on:
      bucket: {condition: service_completed_successfully}
      mlflow: {condition: service_healthy}
    restart: unless-stopped

  worker:
    <<: *image
    command: ray start --block --address=head:6379 --num-cpus=${WORKER_CPUS:-2}
    environment:
      <<: [*token, *s3]
    shm_size: 1gb
    deploy: {replicas: 2}
    depends_on:
      head: {condition: service_healthy}
    restart: unless-stopped

volumes:
  games:
  reports:
  runs:
