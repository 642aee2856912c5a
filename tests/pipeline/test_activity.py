"""What a silent command says. The clock is the test's, so nothing here depends on the machine's speed."""

import queue
import threading
from types import SimpleNamespace

import pytest

from pipeline.support import activity, messages
from pipeline.support.activity import busy, counting, reporting


@pytest.fixture
def after(monkeypatch):
    """Lets the reporter look once, when the command has been silent for so many seconds, and gives what it said."""
    silences, said, looking = queue.Queue(), [], threading.Semaphore(0)

    def silent_seconds():
        if threading.current_thread() in asked:
            asked.clear()
            looking.release()
        try:
            seconds = silences.get_nowait()
        except queue.Empty:
            return 0
        asked.append(threading.current_thread())
        return seconds

    def look(seconds):
        said.clear()
        silences.put(seconds)
        assert looking.acquire(timeout=60), "the reporter has stopped"
        return list(said)

    asked = []
    fake = SimpleNamespace(silent_seconds=silent_seconds, note=said.append, break_silence=lambda: None)
    monkeypatch.setattr(activity, "messages", fake)
    monkeypatch.setattr(activity, "_SILENT_SECONDS", 0.006)
    return look


def test_only_a_silent_stage_speaks_and_the_innermost_first(after):
    with reporting():
        assert after(9) == []
        with busy("Outer"):
            assert after(0.005) == []
            with busy("Inner"):
                assert after(9) == ["Inner."]
            with busy(lambda: None):
                assert after(9) == []
            assert after(9) == ["Outer."]
        assert after(9) == []


def test_counting_gives_every_item_and_says_how_many_are_done(after):
    with reporting():
        heard = {item: after(9) if item in (0, 1500) else None for item in counting(range(2000), "Adding")}
        assert after(9) == []
    assert list(heard) == list(range(2000))
    assert (heard[0], heard[1500]) == (["Adding: 0 of 2,000."], ["Adding: 1,500 of 2,000."])


def test_a_decorated_function_speaks_at_every_call(after):
    stage = busy("Working")(after)
    with reporting():
        assert [stage(9), after(9), stage(9)] == [["Working."], [], ["Working."]]


def test_a_failed_command_leaves_no_status_and_no_thread(after):
    threads, items = set(threading.enumerate()), counting([1, 0], "Dividing")
    with pytest.raises(ZeroDivisionError), reporting():
        [1 / item for item in items]
    with reporting():
        assert after(9) == []
        items.close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()


def test_a_closed_stream_does_not_end_the_reporting(after):
    def closed():
        raise ValueError("I/O operation on closed file")

    with reporting(), busy("Outer"):
        with busy(closed):
            assert after(9) == []
        assert after(9) == ["Outer."]


def test_a_note_ends_a_silence(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100)
    monkeypatch.setattr(messages, "time", clock)
    monkeypatch.setattr(messages, "_last_spoke", 93)
    assert messages.silent_seconds() == 7
    messages.note("Something.")
    assert messages.silent_seconds() == 0
