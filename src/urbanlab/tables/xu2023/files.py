"""Where the authors' files are, how they are fetched, and how they are verified."""

import hashlib
import logging
import os
from pathlib import Path

import pooch
import requests

from urbanlab.core.errors import UserError
from urbanlab.core.files import atomic, read_json

log = logging.getLogger(__name__)

COMMIT = "3cbcc63d3130640630eb34413469543cbd1bc204"
URL = f"https://raw.githubusercontent.com/sizimiya/UrbanFeatures_CNN_DCGAN/{COMMIT}"
BLOBS: dict[str, str] = read_json(Path(__file__).with_name("blobs.json"))


def layout(unit: str, levels: int) -> dict[str, tuple[str, str]]:
    """The features and the labels of each side of the published split."""
    if unit == "county":
        development = f"verification_experiment/County_Sample_Experiment/data/or_data/{levels}_class"
        test = f"{development}/test"
    else:
        base = (
            f"urban_sample_experiment/original_dataset_experiment/{levels}_class/{levels}_calss_original_data"
        )
        development, test = f"{base}/development_set_samples", f"{base}/test_set_samples"
    return {
        "train": (f"{development}/data_trans.csv", f"{development}/data_label_{levels}.csv"),
        "val": (f"{development}/data_test.csv", f"{development}/data_label_{levels}_test.csv"),
        "test": (f"{test}/data_test.csv", f"{test}/data_label_{levels}_test.csv"),
    }


def is_published(path: Path, name: str) -> bool:
    """Whether it has its git blob id at the pinned commit. Git on Windows may change line ends."""
    content = path.read_bytes()
    blobs = (b"blob %d\0" % len(text) + text for text in (content, content.replace(b"\r\n", b"\n")))
    return any(hashlib.sha1(blob).hexdigest() == BLOBS[name] for blob in blobs)


def fetch(unit: str, levels: int, root: Path | None = None, url: str | None = None) -> Path:
    """Download what `root` lacks, and return it. By default it is a folder in the user's cache."""
    root = root or Path(os.environ.get("URBANLAB_CACHE") or pooch.os_cache("urbanlab")) / "xu2023"
    for name in (name for pair in layout(unit, levels).values() for name in pair):
        if not (root / name).exists():
            _download(f"{(url or URL).rstrip('/')}/{name}", root, name)
        elif not is_published(root / name, name):
            raise UserError(
                f"{root / name} is not the published file. Move it away, and it will be fetched again."
            )
    return root


def _download(url: str, root: Path, name: str) -> None:
    log.info("Downloading %s", url)
    with atomic(root / name) as partial:
        try:
            pooch.HTTPDownloader(timeout=30, chunk_size=2**16)(url, partial, None)
        except requests.RequestException as error:
            status = error.response.status_code if error.response is not None else type(error).__name__
            raise UserError(
                f"The download of {url} failed ({status}). "
                "Try again, or give data.root=<a copy of the authors' repository>."
            ) from error
        if not is_published(partial, name):
            raise UserError(f"The download of {url} is corrupt: its hash is not the published one.")
