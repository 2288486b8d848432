"""Runs execution tests on the simulator, and replays them on a GPU: docs/testing.md."""


class Failure(Exception):
    """A test did not do what it should; the message is the whole report."""
