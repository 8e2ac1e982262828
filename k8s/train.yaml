# Step 3 of 4, after autotuab-preprocess: trains the network, or resumes from its checkpoint.
#
# A Job runs once: while the last one is in the cluster, a second `kubectl apply` does nothing.
# `make deploy-train` replaces a finished Job, and so does `kubectl replace --force -f train.yaml`,
# which would also kill a running one.
#
# Written by `make manifests` from settings.yaml, which is the file to edit.
apiVersion: batch/v1
kind: Job
metadata:
  name: autotuab-train
  namespace: autotuab
  labels:
    app.kubernetes.io/name: autotuab
    app.kubernetes.io/component: train
spec:
  activeDeadlineSeconds: 86400
  ttlSecondsAfterFinished: 259200
  backoffLimit: 6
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
        app.kubernetes.io/component: train
    spec:
      tolerations:
      - key: nvidia.com/gpu
        operator: Exists
        effect: NoSchedule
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
      - name: train
        image: localhost/autotuab:0.1.0
        args:
        - train
        - --processes=2  # torchrun starts one for each GPU.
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
            cpu: '8'
            memory: 32Gi
            ephemeral-storage: 50Gi
            nvidia.com/gpu: '2'
          limits:
            cpu: '8'
            memory: 32Gi
            ephemeral-storage: 50Gi
            nvidia.com/gpu: '2'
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
          sizeLimit: 50Gi
      - name: shared-memory
        emptyDir:
          medium: Memory
          sizeLimit: 1Gi
