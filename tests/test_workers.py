import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from companion import workers
from companion.workers import Lane, WorkFailed
from tests.servers import has_ended, until


@pytest.fixture
def new_lane(monkeypatch):
    """Makes lanes that know nothing of the app's."""
    lanes = []
    monkeypatch.setattr(workers, "_lanes", lanes)
    yield Lane
    for lane in lanes:
        lane.release()


def worker_of(lane):
    return psutil.Process(lane.run(60, os.getpid))


def test_an_error_or_stray_output_costs_no_worker(new_lane):
    lane = new_lane(10)
    worker = worker_of(lane)
    with pytest.raises(ValueError, match="seven"):
        lane.run(60, int, "seven")
    with pytest.raises(TypeError, match="pickle"):
        lane.run(60, memoryview, b"cannot be sent back")
    assert lane.run(60, os.write, 1, b"noise\n") == 6
    assert worker_of(lane) == worker


def test_a_worker_that_dies_or_hangs_is_replaced(new_lane):
    lane = new_lane(10)
    with pytest.raises(WorkFailed) as failure:
        lane.run(60, os._exit, 7)
    assert failure.value.exit_code == 7
    with pytest.raises(WorkFailed):
        lane.run(0.001, time.sleep, 600)
    with pytest.raises(WorkFailed):
        lane.run(0.001, len, bytes(20_000_000))  # out of time before the job is sent whole
    worker = worker_of(lane)
    worker.kill()
    until(lambda: has_ended(worker) and worker.num_threads() == 1)
    assert lane.run(60, abs, -3) == 3


def test_an_idle_worker_leaves_and_the_next_job_gets_a_new_one(new_lane, monkeypatch):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.5)
    lane = new_lane(10)
    first = lane.run(60, os.getpid)
    until(lambda: not psutil.pid_exists(first))
    assert lane.run(60, os.getpid) != first


def test_an_idle_worker_makes_room_only_when_memory_is_short(new_lane):
    small, large, other = new_lane(10), new_lane(200), new_lane(200)
    started = [worker_of(small), worker_of(large)]
    assert [each.is_running() for each in started] == [True, True]
    worker_of(other)
    assert [each.is_running() for each in started] == [True, False]


def test_a_busy_worker_is_left_to_finish(new_lane, tmp_path):
    busy, other = new_lane(200), new_lane(200)
    begun, go_on = tmp_path / "begun", tmp_path / "go on"
    with ThreadPoolExecutor() as caller:
        job = caller.submit(busy.run, 60, wait_for, begun, go_on)
        until(begun.exists)
        worker_of(other)
        go_on.touch()
        assert job.result() == "finished"


def wait_for(begun, go_on):
    begun.touch()
    until(go_on.exists)
    return "finished"
