"""Map files as they are downloaded, made readable for GDAL."""

import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from urbanlab.core.errors import UserError
from urbanlab.core.wording import listing

_MAPS = (".shp", ".gpkg", ".geojson", ".fgb", ".gdb", ".tab", ".gml", ".kml")
_ELEMENTS = ("node", "way", "relation")


def holds_json(file: Path) -> bool:
    """Microsoft publishes lines of GeoJSON under the name `.csv.gz`."""
    with (gzip.open if file.suffix.lower() == ".gz" else open)(file, "rb") as content:
        return content.read(64).lstrip(b"\xef\xbb\xbf\x1e \r\n").startswith(b"{")


@contextmanager
def for_gdal(file: Path, layer: str | None, usual_layer: str | None) -> Iterator[tuple[str, str | None]]:
    """The address by which GDAL opens the file, and the layer that is still to be chosen there."""
    suffix = file.suffix.lower()
    if suffix == ".zip":
        member = _member(file, layer, usual_layer)
        yield f"/vsizip/{file}/{member}", None if member.stem == layer else layer
    elif suffix == ".gz":
        yield f"/vsigzip/{file}", layer
    elif suffix == ".osm" and not _in_order(file):
        with TemporaryDirectory() as folder:
            tree = ElementTree.parse(file)
            elements = (element for element in tree.getroot() if element.tag in _ELEMENTS)
            # Overpass may list an element twice, once without its tags.
            fullest = {(_ELEMENTS.index(e.tag), int(e.get("id", 0))): e for e in sorted(elements, key=len)}
            tree.getroot()[:] = [fullest[key] for key in sorted(fullest)]
            tree.write(ordered := Path(folder, file.name), "utf-8")
            yield str(ordered), layer
    else:
        yield str(file), layer


def _member(file: Path, layer: str | None, usual_layer: str | None) -> PurePosixPath:
    with zipfile.ZipFile(file) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist() if not name.startswith("__MACOSX")]
    maps = sorted({part for path in paths for part in (path, path.parent) if part.suffix.lower() in _MAPS})
    named = [path for path in maps if path.stem.casefold() == (layer or usual_layer or "").casefold()]
    if len(found := named or maps) == 1:
        return found[0]
    if not maps:
        raise UserError(f"{file}: holds no map file, such as a .shp or a .gpkg.")
    raise UserError(
        f"{file}: holds the layers {listing(path.stem for path in maps)}. "
        f"Name one, as in {file.name}:{maps[0].stem}"
    )


def _in_order(file: Path) -> bool:
    """GDAL needs the nodes first, and each kind by rising id. Overpass writes them in any order."""
    found = re.finditer(rb"<(node|way|relation)\b[^>]*?\sid=[\"'](-?\d+)", file.read_bytes())
    keys = ((_ELEMENTS.index(each[1].decode()), int(each[2])) for each in found)
    return all(first < second for first, second in pairwise(keys))
