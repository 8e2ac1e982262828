"""The `autotuab` command."""

from jobs.agreement import agreement
from jobs.clean import clean
from jobs.demo_archive import demo_archive
from jobs.evaluate import evaluate
from jobs.export import export
from jobs.index import index
from jobs.label import label
from jobs.options import new_app
from jobs.predict import predict
from jobs.preprocess import preprocess
from jobs.review import review
from jobs.run import run
from jobs.select import select
from jobs.status import status
from jobs.study import study
from jobs.train import train

app = new_app(
    help="Label clinical EEGs from their reports, train a classifier on them and evaluate it.", no_args_is_help=True
)
for stage in (run, index, label, select, preprocess, train, evaluate, status):
    app.command(rich_help_panel="Pipeline")(stage)
for other in (study, review, predict, export, agreement, clean, demo_archive):
    app.command(rich_help_panel="More")(other)

if __name__ == "__main__":
    app()
