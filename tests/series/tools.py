"""Short ways to play series in tests."""

from pathlib import Path

from pipeline.config.request import read_request
from pipeline.run.games import play_games
from sim.engine.past import PastGame
from sim.game.match import Match, play
from sim.game.referee import Fleet
from sim.rules import STRIDE, square_name

SMALL = ("rules.rows=6", "rules.columns=6", "rules.fleet=[3,2]")


def cell_of(*keys):
    return read_request("sweep", list(keys)).cell()


def played(job, first, count):
    """For each side, a PastGame for each game."""
    rules = job.sides[0].rules
    return [
        [
            PastGame(rules.decode(codes), tuple(divmod(call, STRIDE) for call in calls if call >= 0))
            for codes, calls in zip(layouts.tolist(), games.calls.tolist(), strict=True)
        ]
        for layouts, games in play_games(job, ({},) * len(job.sides), first, count, in_full=True)
    ]


def squares_of(layout):
    return {square for position in layout for square in position.squares}


def hand_in(path, layouts):
    rows = [
        f"{person},{ship},{square_name(position.squares[0])},{square_name(position.squares[-1])}"
        for person, layout in enumerate(layouts)
        for ship, position in enumerate(layout, 1)
    ]
    Path(path).write_text("\n".join(["layout,ship,start,end", *rows]))


def write_own(group, name, source, settings=""):
    Path("conf", group).mkdir(parents=True, exist_ok=True)
    Path("conf", group, f"{name}.yaml").write_text(settings)
    Path("conf", group, f"{name}.py").write_text(source)


def shots_at(shooter, rules, layout):
    return tuple(move.square for move in play(Match(Fleet(rules, layout)), [shooter]))
