import functools
import pickle

import routing


@functools.cache
def _pickled(name):
    return pickle.dumps(routing.load(name))


def city(name):
    """A copy of its own, so that no test finds another's index or edits."""
    return pickle.loads(_pickled(name))
