"""Learning curves, as JSON lines and as TensorBoard events."""

import json
import tempfile
from collections.abc import Mapping, Sequence

from common.storage import files


def write_curves(folder: str, curves: Sequence[Mapping[str, float]]) -> None:
    from tensorboardX.proto.event_pb2 import Event
    from tensorboardX.proto.summary_pb2 import Summary
    from tensorboardX.record_writer import RecordWriter

    files.write(f"{folder}/curves.jsonl", "".join(f"{json.dumps(epoch)}\n" for epoch in curves).encode())
    with tempfile.NamedTemporaryFile() as events:
        writer = RecordWriter(events.name)
        writer.write(Event(file_version="brain.Event:2").SerializeToString())
        for epoch in curves:
            values = [
                Summary.Value(tag=k, simple_value=v) for k, v in epoch.items() if k not in ("epoch", "steps", "time")
            ]
            event = Event(wall_time=epoch["time"], step=int(epoch["epoch"]), summary=Summary(value=values))
            writer.write(event.SerializeToString())
        writer.close()
        files.write(f"{folder}/tensorboard/events.out.tfevents.autotuab", events.read())


def read_curves(folder: str) -> list[dict[str, float]]:
    return [json.loads(line) for line in files.read(f"{folder}/curves.jsonl").splitlines()]
