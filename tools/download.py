"""`make data`: download the public games from their publishers, pinned and checksummed."""

import argparse
import sys
from pathlib import Path

import pooch
import requests

from skillbias.notebook import data_folder

HOST = "https://raw.githubusercontent.com"
REGISTRY = Path(__file__).parents[1] / "data" / "downloads.txt"
RETRIES = 3  # pooch waits a second longer before each


def download(folder: Path, host: str, registry: Path = REGISTRY) -> int:
    """Fetch each file that is missing or damaged. Returns how many files there are."""
    pooch.get_logger().setLevel("WARNING")
    lines = [line.split() for line in registry.read_text().splitlines() if line[:1].isalnum()]
    checksums = {name: checksum for name, checksum, _ in lines}
    urls = {name: f"{host}/{source}" for name, _, source in lines}
    files = pooch.create(folder, host, registry=checksums, urls=urls, retry_if_failed=RETRIES)
    for name in checksums:
        files.fetch(name, downloader=pooch.HTTPDownloader(timeout=30))
    return len(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default=HOST, help="a mirror with the same paths")
    parser.add_argument("--registry", type=Path, default=REGISTRY)
    arguments = parser.parse_args()
    try:
        files = download(data_folder(), arguments.host.rstrip("/"), arguments.registry)
    except requests.HTTPError as error:
        sys.exit(f"The download failed: {error}")
    except requests.RequestException:
        sys.exit(
            f"Cannot reach {arguments.host}: you seem to be offline. Run `make data` again later."
        )
    except (ValueError, OSError) as error:  # pooch has deleted a file that fails its checksum
        sys.exit(f"The download failed: {error}")
    print(f"All {files} files are in {data_folder()}.")


if __name__ == "__main__":
    main()
