"""playlab doctor"""

from argparse import ArgumentParser, Namespace

from playlab.cli.output import emit
from playlab.doctor import examine
from playlab.runs.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    """This command takes none."""


def run(args: Namespace) -> int:
    faults = 0
    for found in examine():
        faults += found.status == "fault"
        line = printable(f"{found.status:6}{found.name}: {found.detail}")
        emit(args, found._asdict(), f"{line}\n      {found.cure}" if found.cure else line)
    print(f"Faults to mend: {faults}." if faults else "Nothing is wrong.")
    return int(faults > 0)
