# One sweep, on the cluster of cluster.yaml. To carry on after a failure, delete this job and apply it again.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: battleship-sweep
spec:
  clusterSelector:
    ray.io/cluster: battleship
  # Keep to one command: whatever follows `;` or `&&` would run on the submitter, not on the cluster.
  entrypoint: python -m pipeline sweep exponent=1..100 games=1e6 store=s3://battleship/games cluster.patience=900
