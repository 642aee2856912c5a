import numpy as np

from sim.engine.games import Games
from sim.fast.duel import decided, volley
from sim.rules import Rules, Turns
from tests.sim.tools import play, weighted


def scripted(*sinkings):
    return Games(np.array([max(sinkings)], np.uint16), np.zeros((1, 0)), np.array([sinkings], np.uint16))


def a_wins(a, b, starts, salvo):
    return decided(Rules(), (None, a), (None, b), starts, Turns(salvo))[0].won


def test_a_salvo_shrinks_as_ships_are_lost():
    enemy = scripted(4, 7, 20, 9, 17).sunk_at[0]
    assert [volley(enemy, shots) for shots in (0, 3, 4, 8, 9, 17, 20)] == [5, 5, 4, 3, 2, 1, 0]


def test_early_sinkings_win_a_salvo_that_a_classic_duel_would_lose():
    # With a first, its volleys are 5, 5, 5, 5, 5, and b's are 4, 2, 1, 1: b never gets its 17 shots.
    a, b = scripted(2, 6, 9, 13, 25), scripted(5, 9, 12, 15, 17)
    starts = np.array([True])
    assert a_wins(a, b, starts, True).item()
    assert not a_wins(a, b, starts, False).item()


def test_duels_agree_with_turns_taken_one_shot_at_a_time():
    a, b = (play(weighted(exponent), 400, seed=exponent, sinkings=True) for exponent in (1, 23))
    starts = np.arange(400) % 2 == 0
    for salvo in (False, True):
        expected = []
        for game in range(400):
            sinkings, fired, afloat = [a.sunk_at[game].tolist(), b.sunk_at[game].tolist()], [0, 0], [5, 5]
            player = 0 if starts[game] else 1
            while min(afloat):
                for _ in range(afloat[player] if salvo else 1):
                    fired[player] += 1
                    afloat[1 - player] -= fired[player] in sinkings[player]
                player = 1 - player
            expected.append(afloat[1] == 0)
        assert a_wins(a, b, starts, salvo).tolist() == expected
