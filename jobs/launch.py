"""Starts the training processes of one machine with torchrun, and ends as they did."""

import logging
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

import yaml

from common.errors import InputError, PassingError
from common.parallel import cores
from common.settings.schema import Settings

PORT = 29500
MEETING_SECONDS = 1800  # Another pod may wait for a node to start and to pull the image.
SAVING_SECONDS = 100  # Within a pod's grace period.


@dataclass(frozen=True)
class Layout:
    processes: int = 1
    pods: int = 1
    pod: int = 0
    leader: str | None = None

    def __post_init__(self) -> None:
        if self.pod >= self.pods:
            raise InputError(f"There is no pod {self.pod} of {self.pods}: --pod counts from 0 to {self.pods - 1}.")
        if self.pods > 1 and not self.leader:
            raise InputError("Several pods need a place to meet. Add --leader with the host name of pod 0.")

    @property
    def ranks(self) -> int:
        return self.processes * self.pods

    def options(self) -> list[str]:
        if self.pods == 1:
            return ["--standalone", "--local-addr=127.0.0.1"]
        # A static meeting has no election, in which pod 0 can fail to recognise its own name.
        meeting = [f"--master-addr={self.leader}", f"--master-port={PORT}", f"--rdzv-conf=timeout={MEETING_SECONDS}"]
        return [f"--nnodes={self.pods}", f"--node-rank={self.pod}", *meeting]


def launch(module: str, layout: Layout, settings: Settings, arguments: Sequence[str]) -> None:
    """torchrun's own command would turn every exit code into 1, and bury a worker's message under its own."""
    threads = max(1, cores() // layout.processes)
    os.environ["OMP_NUM_THREADS"] = str(min(threads, int(os.getenv("OMP_NUM_THREADS", threads))))
    os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "FATAL")  # It prints stack traces while a peer's name is not in DNS.
    os.environ.setdefault("TORCH_ELASTIC_SHUTDOWN_TIMEOUT", str(SAVING_SECONDS))  # Its option is not in torch 2.11.

    from torch.distributed import DistError, run
    from torch.distributed.elastic.multiprocessing.api import SignalException
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

    logging.disable(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/settings.yaml", "w") as config:
        yaml.safe_dump(settings.model_dump(mode="json"), config)
        config.flush()
        options = [f"--nproc-per-node={layout.processes}", f"--log-dir={folder}"]
        worker = ["--module", module, f"--config={config.name}", *arguments]
        try:
            run.run(run.parse_args([*layout.options(), *options, *worker]))
        except SignalException:
            raise PassingError("Training was stopped. Run again to resume from its checkpoint.") from None
        except DistError:
            raise PassingError(f"The other pods did not meet at {layout.leader}, or one has gone.") from None
        except ChildFailedError as error:
            sys.exit(_exit_code({failure.exitcode for failure in error.failures.values()}))


def _exit_code(codes: set[int]) -> int:
    """Of the worker that failed first, which has said why. The others only lost it, or were ended for it."""
    causes = codes - {PassingError.exit_code, -signal.SIGTERM}
    if InputError.exit_code in causes:
        return InputError.exit_code
    if causes and (code := min(causes)) < 0:
        print(
            f"Error: A training process was ended by {signal.Signals(-code).name}. Check its memory.", file=sys.stderr
        )
        return 128 - code
    return min(causes, default=PassingError.exit_code)
