"""Scores new recordings with a saved model."""

from common.archive.stage import recordings_table
from common.console import say, say_reasons, tally
from common.errors import InputError
from common.evaluation.scores import score_files
from common.models.hardware import hardware_for
from common.models.saved import load_model
from common.settings.schema import Preprocess, Settings
from common.storage.locations import check_access
from common.storage.tables import write_csv
from common.storage.workspace import counted, model_file


def predict_files(settings: Settings, location: str) -> None:
    check_access(settings.out, location)
    if settings.preprocess != Preprocess() and not settings.preset:
        say("predict", "the preprocess settings do not apply: a model brings its own")
    say("predict", f"model: {(location := model_file(location))}")
    model = load_model(location)
    table, _ = recordings_table(settings, None)
    scores, findings = score_files("predict", model, table[table.problem.isna()], hardware_for(settings.compute))
    table = table.assign(
        problem=table.problem.fillna(findings.problem),
        note=findings.note.combine_first(table.note),
        start_s=findings.start_s,
    )
    scored = scores.files(table)
    write_csv(f"{settings.out}/sessions.csv", scores.sessions(table).drop(columns="person"))
    write_csv(f"{settings.out}/minutes.csv", scores.minutes(table))
    columns = ["path", "p_abnormal", "predicted", "problem", "note", "subject", "session"]
    write_csv(url := f"{settings.out}/predictions.csv", scored[columns])
    say_reasons("predict", counted(table.problem))
    if table.problem.notna().all():
        raise InputError(f"No file could be scored. The reason for each is in {url}.")
    say("predict", f"{tally(counted(scored.predicted))} at a threshold of {model.point.threshold:.3g}: {url}")
    if model.synthetic:
        say("predict", "the model was trained on synthetic recordings: these are not clinical results")
