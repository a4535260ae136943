"""What a run's marks depend on, besides the submissions and the course."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The seed of the unseen inputs, and the limits on students' code."""

    seed: str
    seconds: float
    memory_mb: int
    sandbox: bool
