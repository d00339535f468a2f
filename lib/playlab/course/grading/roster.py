"""Whose file is this? The names that course sites give to the work that they export."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from playlab.runs.text import printable

EXPORTS = [
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_",  # Moodle
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - ",  # Brightspace
    r"[^_]+_(?P<name>.+)_attempt_\d{4}(?:-\d\d){5}",  # Blackboard
]
CANVAS = [  # Too plain to trust below the top. An answer that was typed in has no file's number.
    rf"{student}_(?:\d{{4,}}_|(?:text|link)\.html$)"
    for student in (
        r"(?:late_)?(?P<name>anon)_(?P<id>[a-z\d]+)",  # When marking is anonymous.
        r"(?P<name>[^_]+?)_(?:late_)?(?P<id>\d+)",
    )
]
SUFFIXES = re.compile(r"(?i)(\.(ipynb|json|txt|py|zip)|\.mine-\d+|\.new-\w+|-copy\d+)+$")
AGAIN = re.compile(r"\s*\(\d\d?\)(?=\.[a-zA-Z.]+$)")  # What a browser adds to a second download.
OWN_FOLDERS = ("exercises", "solutions", "my-work")


class Student(NamedTuple):
    """The site's number, where it gives one, tells two people of one name apart."""

    name: str
    id: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


def exported_for(path: PurePath) -> Student | None:
    """The student that a course site has named in this path, if one has."""
    parts = [_plain(part) for part in path.parts]
    tries = [(pattern, part) for part in parts for pattern in EXPORTS]
    for pattern, part in tries + [(pattern, parts[0]) for pattern in CANVAS]:
        if found := re.match(pattern, part, re.IGNORECASE):
            return Student(found["name"].strip(), found.groupdict().get("id", ""))
    return None


def student_of(path: PurePath, fallback: str, chapters: tuple[str, ...] = ()) -> Student:
    """The owner of a file, from its path below the class's folder.

    An export's pattern comes first, then the top folder, and then the file's own name.
    """
    if student := exported_for(path):
        return student
    parts = [_plain(part) for part in path.parts]
    for part in parts:
        name = SUFFIXES.sub("", AGAIN.sub("", part))
        for chapter in chapters:
            name = re.sub(rf"(?i)(copy of )?{re.escape(chapter)}", "", name)
        if (name := name.strip(" _-.")) and name not in OWN_FOLDERS:
            return Student(name)
    again = AGAIN.search(parts[-1])  # With no name to go by, two files may be two people's.
    return Student(_plain(fallback) + (again[0] if again else ""))


def students_of(
    paths: Sequence[PurePath], fallback: str, chapters: tuple[str, ...] = ()
) -> dict[PurePath, Student]:
    """The owner of each file. A folder that wraps them all is nobody's, unless a site named it."""
    depth = 0
    while len({path.parts[: depth + 1] for path in paths}) == 1:
        wrapper = paths[0].parts[depth]
        if len(paths[0].parts) == depth + 1 or any(re.match(p, wrapper) for p in EXPORTS):
            break
        fallback, depth = student_of(PurePath(wrapper), fallback, chapters).name, depth + 1
    spellings: dict[str, Student] = {}
    owners = {path: student_of(PurePath(*path.parts[depth:]), fallback, chapters) for path in paths}
    return {  # Canvas's anonymous ids may differ only in case.
        path: spellings.setdefault(str(who._replace(name=who.name.casefold())), who)
        for path, who in owners.items()
    }


def file_name(text: str, taken: set[str]) -> str:
    """A name that any system accepts for a file, and that differs from those taken so far."""
    stem = re.sub(r"[^\w.-]+", "_", text).strip("._-")[:60] or "unnamed"
    stem += "_" * bool(re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem))
    name, number = stem, 1
    while name.casefold() in taken:
        name = f"{stem}-{(number := number + 1)}"
    taken.add(name.casefold())
    return name


def _plain(text: str) -> str:
    """One spelling of each accent, and nothing that could steer a terminal."""
    return printable(unicodedata.normalize("NFC", text))
