"""What a page says of its networks, and of how its results differ."""

from collections.abc import Sequence

import pandas as pd

from routing.streets.network import Network

_MOST_SETTINGS = 3


def network_facts(nets: Sequence[Network | None]) -> list[list[str]]:
    """For each: its name and mode, its heights if any has some, and where its profile differs."""
    known = [net for net in nets if net]
    any_heights = any(net.layout.heights is not None for net in known)
    settings = dict(zip(known, _differing_settings(known), strict=True))

    def facts(net: Network) -> list[str]:
        heights = "without heights" if net.layout.heights is None else "with heights"
        return [net.name, net.mode, heights if any_heights else "", settings[net]]

    return [facts(net) if net else [""] * 4 for net in nets]


def _differing_settings(nets: list[Network]) -> list[str]:
    """Such as "avoid: tolls". Between modes, the mode says enough."""
    if len({net.mode for net in nets}) != 1 or all(net.profile == nets[0].profile for net in nets):
        return [""] * len(nets)
    table = pd.json_normalize([vars(net.profile) for net in nets]).fillna("none")
    table = table.map(lambda cell: (" ".join(cell) or "none") if isinstance(cell, list) else cell)
    keys = table.columns[table.nunique() > 1][:_MOST_SETTINGS]
    return [", ".join(f"{key}: {row[key]}" for key in keys) for _, row in table.iterrows()]


def shared_and_own(facts: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """The facts that hold for all, and for each those that tell it from the others."""
    are_shared = [len(set(of_all)) == 1 for of_all in zip(*facts, strict=True)]

    def chosen(some: list[str], shared: bool) -> list[str]:
        return [fact for at, fact in enumerate(some) if fact and are_shared[at] == shared]

    return chosen(facts[0], True), [chosen(some, False) for some in facts]
