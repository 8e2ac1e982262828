from pathlib import Path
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
    from common import log
    from common.errors import InputError
    from common.stages import EVALUATE, STAGES
    from common.stages.evaluate import REPORT
    from common.storage import files, s3
    from common.storage.locations import check_access
    from common.workspace.status import show_workspace

    settings = load_settings(out=out, config=config, assignments=assignments)
    if kubernetes:  # First, as the Jobs' failures matter most when the workspace cannot be reached.
        from common.cluster.diagnosis import show_jobs

        show_jobs(settings.cluster.namespace)
    check_access(settings.out)
    if evaluation := show_workspace(settings.out, STAGES).get(EVALUATE.name):
        log.info("report", evaluation.file(REPORT))
    if not link:
        if files.is_remote(settings.out) and not kubernetes:
            log.info("status", "add --kubernetes for the cluster's Jobs, or --link for a link to the report")
    elif not evaluation:
        raise InputError(f"{settings.out} holds no report to link to. Run `autotuab evaluate` first.")
    elif files.is_remote(report := evaluation.file(REPORT)):
        log.info("link", f"anyone who has it can open the report for an hour: {s3.signed_link(report, 3600)}")
    else:
        log.info("link", Path(report).as_uri())
