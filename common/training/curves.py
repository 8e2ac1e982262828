"""Learning curves, as JSON lines and as TensorBoard events."""

import json
import tempfile

from common.storage import files

CURVES, EVENTS = "curves.jsonl", "tensorboard/events.out.tfevents.autotuab"

Curves = list[dict[str, float]]  # A row for each epoch.


def curve_files(curves: Curves) -> dict[str, bytes]:
    from tensorboardX.proto.event_pb2 import Event
    from tensorboardX.proto.summary_pb2 import Summary
    from tensorboardX.record_writer import RecordWriter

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
        return {CURVES: "".join(f"{json.dumps(epoch)}\n" for epoch in curves).encode(), EVENTS: events.read()}


def read_curves(folder: str) -> Curves:
    return [json.loads(line) for line in files.read(f"{folder}/{CURVES}").splitlines()]
