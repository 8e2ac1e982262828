# The one-time set-up, to apply again when a setting changes. For credentials, see
# secret.yaml.example.
#
# Written by `make manifests` from settings.yaml, which is the file to edit.
apiVersion: v1
kind: Namespace
metadata:
  name: autotuab
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: autotuab
  namespace: autotuab
  labels:
    app.kubernetes.io/name: autotuab
automountServiceAccountToken: false
---
apiVersion: v1
kind: Service
metadata:
  name: autotuab-train
  namespace: autotuab
  labels:
    app.kubernetes.io/name: autotuab
spec:
  clusterIP: None  # Gives each pod of a several-pod training a DNS name.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: autotuab
    app.kubernetes.io/component: train
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: autotuab
  namespace: autotuab
  labels:
    app.kubernetes.io/name: autotuab
data:
  settings.yaml: |
    archive: s3://amzn-s3-demo-bucket/archive
    out: s3://amzn-s3-demo-bucket/workspace
