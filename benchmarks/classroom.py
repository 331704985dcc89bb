"""Thirty kernels run lesson 05 at once. Linux only; it needs about 8 GB of free memory."""

import asyncio
import os
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import nbformat
import psutil
from nbclient import NotebookClient

SEATS = 30
LESSON = Path(__file__).parent.parent / "notebooks" / "05_learning_rate_and_momentum.ipynb"


async def run_all(client: NotebookClient) -> None:
    for index, cell in enumerate(client.nb.cells):
        await client.async_execute_cell(cell, index)


async def run_class() -> None:
    clients = [NotebookClient(nbformat.read(LESSON, 4), store_widget_state=False) for _ in range(SEATS)]
    async with AsyncExitStack() as kernels:
        for client in clients:
            client.reset_execution_trackers()
            await kernels.enter_async_context(client.async_setup_kernel())
        start = time.perf_counter()
        await asyncio.gather(*map(run_all, clients))
        print(f"{SEATS} kernels on {os.cpu_count()} cores all finished in {time.perf_counter() - start:.0f} s")
        memory = [child.memory_full_info() for child in psutil.Process().children()]
    print(
        f"A kernel holds {median(kernel.rss for kernel in memory) / 1e6:.0f} MB, or "
        f"{sum(kernel.pss for kernel in memory) / SEATS / 1e6:.0f} MB with shared libraries counted once"
    )


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    asyncio.run(run_class())


if __name__ == "__main__":
    main()
