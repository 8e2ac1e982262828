# Step 2 of 4, after autotuab-label: turns the cohort's recordings into shards.
#
# A Job runs once: while the last one is in the cluster, a second `kubectl apply` does nothing.
# `make deploy-preprocess` replaces a finished Job, and so does `kubectl replace --force -f
# preprocess.yaml`, which would also kill a running one.
#
# Written by `make manifests` from settings.yaml, which is the file to edit.
apiVersion: batch/v1
kind: Job
metadata:
  name: autotuab-preprocess
  namespace: autotuab
  labels:
    app.kubernetes.io/name: autotuab
    app.kubernetes.io/component: preprocess
spec:
  completionMode: Indexed
  completions: 4  # The same number as in the arguments.
  parallelism: 4
  activeDeadlineSeconds: 86400
  ttlSecondsAfterFinished: 259200
  backoffLimit: 24
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
    - action: Ignore  # An eviction is no failure.
      onPodConditions:
      - type: DisruptionTarget
        status: 'True'
    - action: FailJob  # Bad input or settings: a retry cannot help.
      onExitCodes:
        operator: In
        values:
        - 2
  template:
    metadata:
      labels:
        app.kubernetes.io/name: autotuab
        app.kubernetes.io/component: preprocess
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 120  # Time to save a checkpoint.
      serviceAccountName: autotuab
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: preprocess
        image: localhost/autotuab:0.1.0
        args:
        - preprocess
        - --part=$(JOB_COMPLETION_INDEX)
        - --parts=4
        env:
        - name: AUTOTUAB_CONFIG
          value: /etc/autotuab/settings.yaml
        - name: AWS_EC2_METADATA_DISABLED  # Never borrow the node's role.
          value: 'true'
        envFrom:
        - secretRef:  # Keys, endpoint and CA. Workload identity needs none.
            name: autotuab-s3
            optional: true
        resources:
          requests:
            cpu: '4'
            memory: 8Gi
            ephemeral-storage: 10Gi
          limits:
            cpu: '4'
            memory: 8Gi
            ephemeral-storage: 10Gi
        terminationMessagePolicy: FallbackToLogsOnError
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - name: settings
          mountPath: /etc/autotuab
          readOnly: true
        - name: s3
          mountPath: /etc/s3
          readOnly: true
        - name: scratch
          mountPath: /tmp
        - name: shared-memory
          mountPath: /dev/shm
      volumes:
      - name: settings
        configMap:
          name: autotuab
      - name: s3
        secret:
          secretName: autotuab-s3
          optional: true
      - name: scratch
        emptyDir:
          sizeLimit: 10Gi
      - name: shared-memory
        emptyDir:
          medium: Memory
          sizeLimit: 1Gi
