"""Every error that the toolkit raises on purpose."""


class RoutingError(Exception):
    """Base of all our errors."""


class BadInput(RoutingError, ValueError):
    """An argument that cannot be used. The message names it."""


class BadFile(RoutingError):
    """A file that is missing, damaged or cannot be written."""


class DownloadError(RoutingError):
    """A map server could not be reached, or its reply cannot be trusted."""


class OffNetwork(RoutingError):
    """A point or a name that belongs to no street of the network."""


class NoRoute(RoutingError):
    """Both places are on the network, but no legal route joins them."""


class StepLimit(RoutingError):
    """A search that took more steps than it was allowed."""
