"""What the Makefile's cluster targets call."""

from pathlib import Path
from typing import Annotated

import typer

from jobs.options import Archives, Assignments, Config, Workspace, command, load_settings, new_app

app = new_app(help="Write, deploy and remove the Kubernetes Jobs.", no_args_is_help=True)


@app.command()
@command
def manifests(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    archive: Archives = None,
    out: Workspace = None,
    raters: Annotated[list[str] | None, typer.Option("--rater", metavar="NAME=URL", help="Repeatable.")] = None,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Write the set-up and each stage's Job as files."""
    from common.cluster.manifests import write_manifests
    from common.storage.locations import layers_from

    given = {"archive": archive, "out": out, "cluster.agreement.raters": raters}
    write_manifests(folder, layers_from(config, assignments, given))


@app.command()
@command
def deploy(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    target: Annotated[str, typer.Argument(help="setup, a Job's name, or all.")],
    wait: Annotated[bool, typer.Option("--wait", help="Follow each Job to its end before the next.")] = False,
) -> None:
    """Apply the set-up and start Jobs. A finished Job is replaced, and a running one is left alone."""
    from common.cluster import deploying

    deploying.deploy(folder, target, wait=wait)


@app.command()
@command
def undeploy(config: Config = None, assignments: Assignments = None) -> None:
    """Delete the Jobs, running or not, and the set-up. The namespace, the Secret and all results stay."""
    from common.cluster import deploying

    deploying.undeploy(load_settings(config=config, assignments=assignments).cluster.namespace)


if __name__ == "__main__":
    app()
