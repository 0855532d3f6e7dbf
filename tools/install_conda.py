"""Install the programs listed in a file from conda-forge: install_conda.py LIST PREFIX."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(listing: Path, prefix: Path) -> None:
    specs = [line for line in listing.read_text().splitlines() if line and not line.startswith("#")]
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]).resolve()))
    # rattler's threads outlive the install, and can crash an interpreter that shuts down under them.
    os._exit(0)
