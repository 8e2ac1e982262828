from typing import Annotated

import typer

from jobs.options import Assignments, Config, Workspace, command, load_settings


@command
def clean(
    out: Workspace = None,
    yes: Annotated[bool, typer.Option("--yes", help="Remove them.")] = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """List the results that nothing refers to any more."""
    from common import cleaning

    cleaning.clean(load_settings(out=out, config=config, assignments=assignments).out, remove=yes)
