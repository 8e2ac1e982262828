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
    from common.stages import STAGES
    from common.storage.locations import check_access
    from common.workspace import clean

    check_access(workspace := load_settings(out=out, config=config, assignments=assignments).out)
    clean.clean(workspace, STAGES, remove=yes)
