"""How a cluster's workspace must equal a local run's."""

import json

import numpy as np
import pandas as pd
from support import metrics, newest, shard_values, table


def within_archive(path):
    return path.partition("/archive/")[2]


def assert_same_tables(workspace, local):
    pd.testing.assert_frame_equal(table(workspace, "catalog"), table(local, "catalog"), atol=1e-3)
    ours, theirs = (table(each, "cohort") for each in (workspace, local))
    pd.testing.assert_frame_equal(*(each.assign(path=each.path.map(within_archive)) for each in (ours, theirs)))


def assert_same_shards(workspace, local):
    """Which also means no duplicate and no gap."""
    paths = pd.concat(map(pd.read_parquet, workspace.glob("preprocess/*/shard-*.parquet"))).path
    cohort = table(workspace, "cohort")
    assert sorted(paths) == sorted(cohort.path[cohort.split != "excluded"])
    ours, theirs = ({within_archive(k): v for k, v in shard_values(each).items()} for each in (workspace, local))
    assert ours.keys() == theirs.keys()
    assert len(ours) > 30
    for path, values in ours.items():
        np.testing.assert_array_equal(values, theirs[path])


def curves(workspace):
    return pd.DataFrame(map(json.loads, newest(workspace, "curves.jsonl").read_text().splitlines()))


def assert_learnt_as_well(workspace, local):
    ours, theirs = curves(workspace), curves(local)
    print(list(ours.train_loss), list(theirs.train_loss), metrics(workspace)["auc"], metrics(local)["auc"], sep="\n")
    assert ours[["epoch", "steps"]].equals(theirs[["epoch", "steps"]])
    # Guessing has a loss of 0.69. The margins are a little more than what another seed changes.
    assert ours.train_loss.iloc[-1] < min(0.55, theirs.train_loss.iloc[-1] + 0.2)
    assert metrics(workspace)["auc"] > metrics(local)["auc"] - 0.25
    validated = [sorted(table(each, "validation").path.map(within_archive)) for each in (workspace, local)]
    assert validated[0] == validated[1]
