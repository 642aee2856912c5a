import pipeline


class Sweeper:
    def __init__(self, step=7):
        self.todo = [divmod(shot * step % 16, 4) for shot in range(16)]

    def choose(self, view):
        return self.todo.pop()


def run(*overrides):
    return pipeline.sweep(
        *overrides, "strategy.step=3,7", strategy=Sweeper, placement="random", rules="small", games=60
    )
