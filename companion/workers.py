"""Worker processes for slow work, so that none of it delays a save.

Each kind of work has a lane: a queue of jobs, and one process that does them in turn. The process starts with the
first job. It leaves when it has been idle for a while, or sooner if another lane needs its memory.

A worker is this module run as a program, which reads jobs from its input and writes their outcomes to its output.
Each is pickled twice, so that one which cannot be unpickled still leaves the pipe at the start of the next.
`multiprocessing` would run the script that called `create_app()` once more in every worker.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")

IDLE_SECONDS = 240
SECONDS_TO_WARM_UP = 60
MEGABYTES_FOR_WORKERS = 250  # with the server's own, under 400

_lanes: list["Lane"] = []
_closing = threading.Event()
_environment: dict[str, str] = {}


class WorkFailed(Exception):
    """The worker died or ran out of time, or the server is stopping. The next job gets a new worker."""

    def __init__(self, exit_code: int | None = None) -> None:
        super().__init__(exit_code)
        self.exit_code = exit_code


@dataclass
class _Job:
    seconds: float
    task: Callable[..., object]
    arguments: tuple[object, ...] = ()
    outcome: Future[Any] = field(default_factory=Future)


class Lane:
    """A queue of jobs and the process that does them. `megabytes` is the memory that this process usually takes."""

    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = threading.Lock()  # held by whoever uses or ends the process
        _lanes.append(self)

    def run(self, seconds: float, task: Callable[..., Result], *arguments: object) -> Result:
        """Calls `task` in the worker, and returns or raises what it does. Raises WorkFailed after `seconds`."""
        job = _Job(seconds, task, arguments)
        self._add(job)
        result: Result = job.outcome.result()
        return result

    def warm_up(self, task: Callable[[], object]) -> None:
        """Starts the worker on `task` if there is no worker yet, and does not wait for it."""
        if self._process is None:
            self._add(_Job(SECONDS_TO_WARM_UP, task))

    def release(self) -> None:
        """Ends the worker, unless it is at work."""
        if self._busy.acquire(blocking=False):
            try:
                self._end_process()
            finally:
                self._busy.release()

    def _add(self, job: _Job) -> None:
        with self._starting:
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._take_jobs, daemon=True)
                self._thread.start()
        self._jobs.put(job)

    def _take_jobs(self) -> None:
        while True:
            try:
                self._finish(self._jobs.get(timeout=IDLE_SECONDS))
            except Empty:
                self.release()

    def _finish(self, job: _Job) -> None:
        try:
            with self._busy:
                result = self._ask_worker(job)
            job.outcome.set_result(result)
        except Exception as error:
            job.outcome.set_exception(error)

    def _ask_worker(self, job: _Job) -> object:
        process = self._running_process()
        assert process.stdin is not None
        assert process.stdout is not None
        deadline = threading.Timer(job.seconds, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump(pickle.dumps((job.task, job.arguments)), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._end_process()
            raise WorkFailed(process.returncode) from None
        finally:
            deadline.cancel()
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    def _running_process(self) -> subprocess.Popen[bytes]:
        if _closing.is_set():
            raise WorkFailed
        if self._process is None or self._process.poll() is not None:
            self._end_process()
            self._make_room()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )
        return self._process

    def _make_room(self) -> None:
        """Ends idle workers, the largest first, until this lane's fits beside the rest."""
        for lane in sorted(_lanes, key=lambda lane: lane._megabytes, reverse=True):
            in_use = sum(each._megabytes for each in _lanes if each._process)
            if in_use + self._megabytes > MEGABYTES_FOR_WORKERS:
                lane.release()

    def _end_process(self) -> None:
        if self._process is not None:
            # Leaving the block closes the pipes, which fails if a job was sent in part.
            with suppress(OSError), self._process:
                self._process.kill()
            self._process.wait()
            self._process = None


def keep_caches_in(folder: Path) -> None:
    """Tells the libraries in new workers where to cache. Without it, the list of fonts goes to the home folder."""
    _environment["XDG_CACHE_HOME"] = str(folder.absolute())


def close_lanes() -> None:
    """Fails all slow work, running, waiting or yet to come, so that a server can stop at once."""
    _closing.set()
    for lane in _lanes:
        process = lane._process
        if process is not None:
            process.kill()


def _work() -> None:
    """The worker's main loop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends its workers
    if sys.platform != "win32":
        os.nice(5)  # the scoreboard goes first
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_read_jobs, args=[jobs], daemon=True).start()
    while True:
        pickle.dump(_outcome_of(jobs.get()), answers)
        answers.flush()


def _read_jobs(jobs: SimpleQueue[bytes]) -> None:
    """Ends the worker when its input closes, even amid a job. The system closes it however the server goes."""
    with suppress(Exception), os.fdopen(0, "rb") as from_server:
        while True:
            jobs.put(pickle.load(from_server))
    os._exit(0)


def _outcome_of(job: bytes) -> bytes:
    """Does a pickled job, and returns the pickled pair of its result and its error."""
    try:
        task, arguments = pickle.loads(job)
        return pickle.dumps((task(*arguments), None))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


if __name__ == "__main__":
    _work()
