"""Create an environment of conda-forge packages with py-rattler, so no conda client is needed."""

import argparse
import asyncio
import os
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def create(prefix: Path, specs: list[str], cache: Path) -> None:
    """Install the packages in `specs` and their dependencies into `prefix`."""
    records = await solve(
        ["conda-forge"],
        specs,
        gateway=Gateway(cache_dir=cache / "repodata"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=cache / "packages", show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="folder for the downloads")
    parser.add_argument("--prefix", type=Path, required=True, help="folder of the environment")
    parser.add_argument("specs", nargs="+", help="packages, such as etcd=3.4.16")
    arguments = parser.parse_args()
    asyncio.run(create(arguments.prefix.absolute(), arguments.specs, arguments.cache.absolute()))
    # py-rattler's threads may still use the interpreter while it shuts down, which sometimes ends a
    # finished install with a segmentation fault. Exit without that shutdown.
    os._exit(0)


if __name__ == "__main__":
    main()
