# The nightly regression sweep, on the cluster of cluster.yaml. A regression fails the job.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: battleship-nightly
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 7
  jobTemplate:
    spec:
      backoffLimit: 0  # Trying again until it passes would hide a regression.
      activeDeadlineSeconds: 7200
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext: {runAsNonRoot: true, runAsUser: 1000}
          containers:
            - name: regress
              image: battleship-pipeline
              command: [python, -m, pipeline, regress]
              args: [cluster=remote, cluster.patience=900, "store=s3://battleship/nightly"]
              env:
                - name: RAY_ADDRESS
                  value: ray://battleship-head-svc:10001
                - name: RAY_AUTH_TOKEN
                  valueFrom:
                    secretKeyRef: {name: battleship-token, key: auth_token}
              envFrom:
                - secretRef: {name: battleship-services}
              resources:
                requests: {cpu: "1", memory: 2Gi}
                limits: {memory: 2Gi}
