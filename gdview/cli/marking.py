"""`gdlab mark`: from hand-in files to a gradebook. Every answer is worked out again from the student's ID."""

import argparse
import csv
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import IO
from urllib.parse import parse_qsl, urlsplit
from zipfile import BadZipFile, ZipFile

from gdcore import InputError
from gdcore.numerals import counted
from gdview.cli.terminal import say
from gdview.exercises import homework, mark
from gdview.exercises.homework import Answer, HandIn, Sheet
from gdview.exercises.settings import TITLES, ExerciseSettings

MOST_FILES = 10_000
MOST_BYTES = 200_000  # of one hand-in, or of a zip file around it
SLIPS_SHOWN = 10
#: What a spreadsheet would run as a formula, or turn into another number or a date. A plain number is safe.
_UNSAFE = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]|0\d+$|\d{12,}$|\d+[-/:][\d\-/:]+$")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})(\.\d+)?")


def run(args: argparse.Namespace) -> None:
    sheet = sheet_at(args.sheet)
    hand_ins, left_out = _collect(sheet, args.files, args.output)
    say([f"Not marked: {name}: {why}." for name, why in left_out], sys.stdout)
    if not hand_ins:
        raise InputError("There is no hand-in file for this sheet, so no gradebook was written.")
    slips, rows = Counter[tuple[str, str]](), []
    for name, hand_in in hand_ins:
        answers = [hand_in.answers.get(key, Answer()) for key in sheet.exercises]
        marks = [_mark(sheet, hand_in.student, *each) for each in zip(sheet.exercises, answers, strict=True)]
        slips.update((key, slip) for key, (_, slip) in zip(sheet.exercises, marks, strict=True) if slip)
        details = [
            text
            for answer, (_, slip) in zip(answers, marks, strict=True)
            for text in (answer.given, slip, answer.reason)
        ]
        points = [int(right) for right, _ in marks]
        rows.append(
            [
                _as_text(hand_in.student, is_id=True),
                sum(points),
                len(points),
                *points,
                *map(_as_text, [*details, name]),
            ]
        )

    details = [f"{key} {part}" for key in sheet.exercises for part in ("answer", "slip", "reason")]
    # With the mark by which Excel knows UTF-8.
    with args.output.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows([["id", "score", "out of", *sheet.exercises, *details, "file"], *rows])
    commonest = [
        f"  {count:>4}  {TITLES[key]}: {slip}" for (key, slip), count in slips.most_common(SLIPS_SHOWN)
    ]
    summary = f"Marked {counted(len(rows), 'student')} into {args.output}, and left out {counted(len(left_out), 'file')}."
    say([summary, *(["The commonest slips:", *commonest] if commonest else [])], sys.stdout)


def sheet_at(link: str) -> Sheet:
    try:
        query = dict(parse_qsl(urlsplit(link.strip()).query))
    except ValueError:
        query = {}
    if "sheet" not in query:
        raise InputError("That is not a homework link: it has no sheet= in it. Put the whole link in quotes.")
    settings, complaints = ExerciseSettings.from_link(query)
    if complaints:
        raise InputError(complaints[0])
    return settings.homework


def _mark(sheet: Sheet, student: str, exercise: str, answer: Answer) -> tuple[bool, str]:
    """Whether it is right, and any slip that explains it."""
    if not answer.given.strip():
        return False, "Not answered."
    try:
        result = mark(exercise, sheet.seed(student, exercise), answer.given)
    except InputError:
        return False, "The answer cannot be read."
    return result.right, result.slip


def _collect(
    sheet: Sheet, paths: Sequence[Path], output: Path
) -> tuple[list[tuple[str, HandIn]], list[tuple[str, str]]]:
    """Each student's latest hand-in with its file's name, in order of ID; and the other files, with the reason."""
    found, left_out = [], []
    for count, (name, content) in enumerate(each for path in paths for each in _files(path, output)):
        if count == MOST_FILES:
            raise InputError(f"There are more than {MOST_FILES:,} files, which is the limit.")
        try:
            if (hand_in := homework.read(content)).sheet != sheet:
                raise InputError(f"it is for another sheet, edition {hand_in.sheet.edition}")
            found.append((name, hand_in))
        except InputError as error:
            left_out.append((name, str(error)))
    latest: dict[str, tuple[str, HandIn]] = {}
    for name, hand_in in sorted(found, key=lambda each: each[1].saved, reverse=True):
        kept = latest.setdefault(homework.identity(hand_in.student), (name, hand_in))
        if kept[1] is not hand_in:
            left_out.append((name, f"it is a duplicate for {hand_in.student}, whose latest is {kept[0]}"))
    return [latest[student] for student in sorted(latest)], left_out


def _files(path: Path, output: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's name and first bytes, from within folders and zip files too."""
    inside = sorted(
        each for each in path.rglob("*") if each.is_file() and not _is_hidden(each.relative_to(path))
    )
    for each in inside if path.is_dir() else [path]:
        if each.resolve() != output.resolve():
            with each.open("rb") as file:
                yield from _unpacked(str(each), file, depth=2)


def _unpacked(name: str, file: IO[bytes], depth: int) -> Iterator[tuple[str, bytes]]:
    """A course site zips the class's files, and a student may have zipped their own."""
    content = file.read(MOST_BYTES)
    if not (depth and content.startswith(b"PK") and name.lower().endswith(".zip")):
        yield name, content
        return
    try:
        archive = ZipFile(file)
    except BadZipFile:
        yield name, content
        return
    for member in archive.infolist():
        if not member.is_dir() and not _is_hidden(Path(member.filename)):
            try:
                content = archive.open(member).read(MOST_BYTES)
            except (BadZipFile, RuntimeError, EOFError, zlib.error):  # damaged, or locked
                content = b""
            yield from _unpacked(f"{name}/{member.filename}", BytesIO(content), depth - 1)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _as_text(cell: str, *, is_id: bool = False) -> str:
    """A leading apostrophe keeps a cell as text. 1e5 is a number as an answer, but not as an ID."""
    is_unsafe = _UNSAFE.match(cell) or (is_id and re.fullmatch(r"(?i)\d+(e\d+|\.\d+)", cell))
    return f"'{cell}" if is_unsafe and (is_id or not _PLAIN_NUMBER.fullmatch(cell)) else cell
