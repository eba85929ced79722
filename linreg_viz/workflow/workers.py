"""Renders jobs in worker processes, which stop with their parent and leave no temporary files."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager

from linreg_viz.rendering.files import remove_temporary_paths
from linreg_viz.workflow.jobs import Job, Report
from linreg_viz.workflow.output_directory import OutputDirectory
from linreg_viz.workflow.process import tune


def render_in_workers(
    jobs: Sequence[Job], directory: OutputDirectory, worker_count: int
) -> Generator[tuple[Job, Report]]:
    """Yield each job with its report, in the order in which they finish.

    A pool fails all its jobs when one process dies, so each worker has a pool of its own.
    """
    queue = deque(jobs)
    pools = [_create_pool(directory) for _ in range(worker_count)]
    running: dict[Future[Report], tuple[Job, int]] = {}

    def submit_next(pool_index: int) -> None:
        if queue:
            job = queue.popleft()
            with _defer_interrupts():
                running[pools[pool_index].submit(job.render, directory)] = job, pool_index

    try:
        for pool_index in range(worker_count):
            submit_next(pool_index)
        while running:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            job, pool_index = running.pop(future)
            try:
                report = future.result()
            except BrokenExecutor, SystemExit:
                error = f"{job.source}: the worker process died, perhaps for lack of memory"
                report = Report(job.source, error=error, status=1)
                pools[pool_index].kill_workers()
                pools[pool_index] = _create_pool(directory)
            submit_next(pool_index)
            yield job, report
    finally:
        _kill_pools(pools)
        remove_temporary_paths(directory.path, directory.owner_pid)


def _create_pool(directory: OutputDirectory) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, initializer=_initialize_worker, initargs=(directory,))


def _kill_pools(pools: Sequence[ProcessPoolExecutor]) -> None:
    workers = multiprocessing.active_children()
    for pool in pools:
        pool.kill_workers()
    for worker in workers:
        worker.join()


@contextmanager
def _defer_interrupts() -> Iterator[None]:
    """Block Ctrl-C where that is possible. A worker that starts meanwhile inherits the mask."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(directory: OutputDirectory) -> None:
    tune()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles it, and kills the workers.
    threading.Thread(target=_exit_with_parent, args=[directory], daemon=True).start()


def _exit_with_parent(directory: OutputDirectory) -> None:
    """A parent that is killed cannot stop its workers, so each waits for that itself."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    remove_temporary_paths(directory.path, directory.owner_pid)
    os._exit(1)
