"""The stages as Kubernetes Jobs: defined once, written as manifests, submitted and watched."""
