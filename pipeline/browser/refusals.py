"""Why a request gets no answer, in words for the page."""


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message


class Waiting(Exception):
    """The work has begun, and nothing has changed yet. The page shows the message, and sends the request again."""


UNFORESEEN = "Something went wrong in the server, and the game is as it was. The terminal that runs it has the details."
