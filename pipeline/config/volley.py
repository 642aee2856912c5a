"""Reads the keys of turns for `advise`, which needs only the size of a blind volley."""

from pipeline.config.grid import turns
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.support.messages import note
from sim.rules import Rules


def blind_volley(request: Request, rules: Rules) -> int | None:
    """Returns the number of shots that are called together, or None if each shot is answered at once."""
    first, *others = (each for grid in request.grids for each in turns(grid))
    size = request.settings.volley
    if others:
        raise BadInput("`advise` takes one way of taking turns. Give salvo and again one value each.")
    if size and "salvo" in request.given and not first.is_blind:
        raise BadInput("volley is the size of a blind volley. Give salvo=blind, or leave out one of the two keys.")
    if first.salvo and not first.is_blind:
        note("salvo=true does not change the advice, since each shot is answered before the next is called.")
    if first.again:
        note("again=true does not change the advice, since it only says whose turn is next.")
    return size or (len(rules.fleet) if first.is_blind else None)
