"""Printing an answer, for people or for programs."""

import json
import shlex
import sys
from argparse import Namespace
from typing import Any


def emit(args: Namespace, record: dict[str, Any], text: str) -> None:
    """Print `record` as one line of JSON if --json was given, and otherwise `text`."""
    line = json.dumps(record) if args.json else text
    print(line, file=getattr(args, "stdout", sys.stdout), flush=True)


def suggest_play(args: Namespace, player: str) -> None:
    """Tell a person how to play against the run that was just trained."""
    if not args.json:
        print("Play it:", shlex.join(["playlab", "play", args.game, f"{player}:path={args.out}"]))


def clock(seconds: float) -> str:
    """A time as minutes and seconds, in a column of fixed width."""
    return "{:3}:{:02}".format(*divmod(round(seconds), 60))
