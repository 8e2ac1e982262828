"""The settings of the Kubernetes Jobs. None of them changes a result."""

from common.settings.section import Section


class Cluster(Section):
    namespace: str = "autotuab"
    """The namespace of the Jobs."""
