# An autoscaling Ray cluster, for KubeRay 1.7. Set `image` to where you pushed the one from deploy/Dockerfile.
# docs/cluster.md shows how to make the two secrets.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: battleship
spec:
  rayVersion: "2.61.0"
  enableInTreeAutoscaling: true
  autoscalerOptions:
    version: v2  # Named, so that KubeRay gives the pods the `restartPolicy: Never` that this autoscaler needs.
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
    # Workers need no disk, and may be on spot machines. They get the store's keys, and not MLflow's.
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
              env:
                - name: AWS_ACCESS_KEY_ID
                  valueFrom: {secretKeyRef: {name: battleship-services, key: AWS_ACCESS_KEY_ID, optional: true}}
                - name: AWS_SECRET_ACCESS_KEY
                  valueFrom: {secretKeyRef: {name: battleship-services, key: AWS_SECRET_ACCESS_KEY, optional: true}}
                - name: AWS_SESSION_TOKEN
                  valueFrom: {secretKeyRef: {name: battleship-services, key: AWS_SESSION_TOKEN, optional: true}}
                - name: AWS_DEFAULT_REGION
                  valueFrom: {secretKeyRef: {name: battleship-services, key: AWS_DEFAULT_REGION, optional: true}}
                - name: AWS_ENDPOINT_URL
                  valueFrom: {secretKeyRef: {name: battleship-services, key: AWS_ENDPOINT_URL, optional: true}}
              resources:
                requests: {cpu: "4", memory: 4Gi}
                limits: {cpu: "4", memory: 4Gi}
