"""A tournament's results: the cross-table as text and as a web page, and its replays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playlab.arena import MatchResult, Rating
from playlab.arena.matches import opening_length
from playlab.arena.records import Fixture, MatchFile
from playlab.course.grading.reports import table
from playlab.games import Game
from playlab.games.records.reading import Collection
from playlab.viz.records import viewer
from playlab.viz.widget import PAGE

Results = Mapping[tuple[str, str], MatchResult]
STYLE = """<style>body { font-family: system-ui, sans-serif } table { border-collapse: collapse }
th, td { padding: .3em .7em; border-bottom: 1px solid #8886; text-align: right }
td { white-space: nowrap } tr > :nth-child(2) { text-align: left }</style>"""


def cross_table(ranked: Sequence[Rating], results: Results) -> list[list[str]]:
    """A row a bot, best first: its rating, and its score against each of the others by rank."""
    scores = {(a, b): r.score for (a, b), r in results.items()}
    scores |= {(b, a): 1 - score for (a, b), score in scores.items()}
    ranks = [str(rank) for rank in range(1, len(ranked) + 1)]
    rows = [["Rank", "Bot", "Elo", "95% interval", *ranks]]
    for rank, me in zip(ranks, ranked, strict=True):
        met = [f"{scores[me.name, r.name]:.0%}" if r is not me else "" for r in ranked]
        interval = "{:z.0f} to {:z.0f}".format(*me.ci).replace("-", "−")
        rows.append([rank, me.name, f"{me.elo:z.0f}".replace("-", "−"), interval, *met])
    return rows


def as_text(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{'<' if n == 1 else '>'}{widths[n]}}" for n, cell in enumerate(row))
        for row in rows
    ]


def forfeits(results: Results) -> list[str]:
    """Each reason for which games were forfeited, and how many."""
    reasons = Counter(r.forfeit for result in results.values() for r in result.records if r.forfeit)
    return [f"{count} forfeited: {reason}" for reason, count in reasons.most_common()]


def save_match(
    path: Path, spec: str, game: Game[Any], names: tuple[str, str], seed: int, result: MatchResult
) -> None:
    """Write the games to `path`, and beside it a page that replays them."""
    fixture = Fixture(game, spec, names, seed, opening_length(game, None))
    with closing(MatchFile(path, game)) as file:
        for number, record in enumerate(result.records):
            file.add(fixture.saved(number, record))
    games = Collection.of(path.read_bytes(), path.name, game)
    page = viewer([(n, record, {}) for n, record in enumerate(games, 1)], "").page(
        " v ".join(names)
    )
    path.with_suffix(".html").write_bytes(page.encode(errors="replace"))


def save_scores(out: Path, results: Results) -> None:
    """Write matches.csv, with each pair's score and its interval."""
    head = ["bot", "opponent", "wins", "draws", "losses", "score", "low", "high"]
    rows = [
        [*pair, r.wins, r.draws, r.losses, *(round(x, 3) for x in (r.score, *r.ci))]
        for pair, r in results.items()
    ]
    (out / "matches.csv").write_bytes(table([head, *rows]))


def save_table(
    out: Path, title: str, rows: list[list[str]], pages: Mapping[Any, str], notes: list[str]
) -> None:
    """Write ratings.csv, and index.html, in which each score links to its match's replay."""
    head, *body = rows
    lines = ["".join(f'<th scope="col">{escape(cell)}</th>' for cell in head)]
    for row in body:
        cells = list(map(escape, row))
        for n, other in enumerate(body, 4):
            if page := pages.get((row[1], other[1])) or pages.get((other[1], row[1])):
                cells[n] = f'<a href="{quote(page)}">{cells[n]}</a>'
        lines.append("".join(f"<td>{cell}</td>" for cell in cells))
    text = (
        f"{STYLE}<main><h1>{escape(title)}</h1><p>Each score is the row's. Follow it to "
        'replay the games.</p><div style="overflow-x: auto" tabindex="0"><table>'
        f"{''.join(f'<tr>{line}</tr>' for line in lines)}</table></div>"
        f"{''.join(f'<p>{escape(note)}</p>' for note in notes)}</main>"
    )
    page = PAGE.format(title=escape(title), body=text)
    (out / "index.html").write_bytes(page.encode(errors="replace"))
    numbered = [[*row[:2], int(row[2].replace("−", "-")), *row[3:]] for row in body]
    (out / "ratings.csv").write_bytes(table([head, *numbered]))
