from typing import Annotated

import typer

from jobs.options import Assignments, Config, Workspace, command, load_settings


@command
def status(
    out: Workspace = None,
    config: Config = None,
    assignments: Assignments = None,
    kubernetes: Annotated[bool, typer.Option("--kubernetes", help="Also show the current cluster's Jobs.")] = False,
    link: Annotated[bool, typer.Option("--link", help="Give a link to the newest report, signed if on S3.")] = False,
) -> None:
    """Show what a workspace holds, what is running, and what failed."""
    from common import status
    from common.console import say
    from common.storage.files import is_remote

    settings = load_settings(out=out, config=config, assignments=assignments)
    if kubernetes:  # First, as the Jobs' failures matter most when the workspace cannot be reached.
        status.show_jobs(settings)
    status.show_workspace(settings.out)
    if link:
        status.show_link(settings.out)
    elif is_remote(settings.out) and not kubernetes:
        say("status", "add --kubernetes for the cluster's Jobs, or --link for a link to the report")
