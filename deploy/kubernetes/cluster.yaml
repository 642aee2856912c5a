# An autoscaling Ray cluster, for KubeRay 1.7. Set `image` to where you pushed the one from deploy/Dockerfile.
# docs/cluster.md shows how to make the two secrets.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: battleship
spec:
  rayVersion: "2.61.0"
  enableInTreeAutoscaling: true
  authOptions:
    mode: token
    secretName: battleship-token
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"  # Drivers run here, so the head plays no games.
    template:
      spec:
        securityContext: {runAsNonRoot: true, runAsUser: 1000}
        containers:
          - name: head
            image: battleship-pipeline
            envFrom:
              - secretRef: {name: battleship-services}
            ports:
              - {name: gcs-server, containerPort: 6379}
              - {name: dashboard, containerPort: 8265}
              - {name: client, containerPort: 10001}
            resources:
              requests: {cpu: "2", memory: 6Gi}
              limits: {cpu: "2", memory: 6Gi}
  workerGroupSpecs:
    # Workers need neither secrets nor a disk, and may be on spot machines.
    - groupName: workers
      replicas: 0
      minReplicas: 0
      maxReplicas: 16
      rayStartParams: {}
      template:
        spec:
          securityContext: {runAsNonRoot: true, runAsUser: 1000}
          containers:
            - name: worker
              image: battleship-pipeline
              resources:
                requests: {cpu: "4", memory: 4Gi}
                limits: {cpu: "4", memory: 4Gi}
