from typing import Annotated

import typer

from jobs.options import command


@command
def demo_archive(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A folder or s3:// prefix.")],
    subjects: Annotated[int, typer.Option(min=12, max=20_000, help="How many people it holds.")] = 120,
    least_files: Annotated[int, typer.Option(min=1, max=20, help="Files a session: more bring more label noise.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another archive.")] = 0,
) -> None:
    """Write a synthetic TUEG and TUAB to try the pipeline on."""
    from common import log
    from common.demo.archive import write_archive
    from common.errors import InputError
    from common.statistics.counts import tally
    from common.storage import files
    from common.storage.locations import check_access

    check_access(root := files.normalise(folder))
    if files.walk(root):
        raise InputError(
            f"{root} already holds files, and synthetic ones must not mix with them. Give an empty folder."
        )
    counts = write_archive(
        lambda path, data: files.write(f"{root}/{path}", data), subjects=subjects, seed=seed, least_files=least_files
    )
    log.info("demo", f"{tally(counts)} in {root}. All are synthetic, so figures from them are not clinical results.")
