"""`health`, and the dashboard's overview: how the memory is doing. Loads no model."""

from curator.api.health.figures import health
from curator.api.health.overview import overview

__all__ = ["health", "overview"]
