"""Finds a small and fairly even cut by maximum flow between two ever larger ends of a graph.

This is inertial flow, with the ends grown as FlowCutter grows them. An axis is the difference of
the distances to two far-apart nodes, which needs no coordinates and follows bays and rivers.
"""

from typing import Any, NamedTuple

import numpy as np

from routing.index.peeling import adjacency
from routing.support.arrays import Bools, Ints
from routing.support.compiled import inlined, kernel, lean_kernel, u64
from routing.support.groups import counting_sort

# Of the elimination tree, in which a cut's nodes lie one above another. Customizing needs 16 bytes
# times its square. The roads of a continent stay below it.
MAX_HEIGHT = 6000

_FIRST_SHARE, _STEP = 0.17, 0.14  # Of the nodes: at each end, and then added at a time.
_NODES_FOR_MORE_AXES = (50, 1000, 5000)
_EVEN_CUT = 4.0  # What a cut into halves scores for each node or edge of it, which is the least.
_HOPELESS_SCORE = _EVEN_CUT * MAX_HEIGHT  # No index could hold such a cut, so none is sought.
_UNCUTTABLE = 2**30
_TERMINAL = 2**31 - 1


class _Pipes(NamedTuple):
    """Where nodes are cut, each is two: all flow enters 2n and leaves 2n + 1."""

    first: Ints
    head: Ints
    twin: Ints  # The arc that runs the other way.
    capacity: Ints


class _Flow(NamedTuple):
    """Side 0 pushes along the arcs, and side 1 pulls against them."""

    room: Ints  # [side, arc]
    seen: Ints  # [side, node]: the last pass that came to it, or _TERMINAL.
    reached: Ints  # [side]: the nodes of its last pass, of which its newest terminals are first.
    came_by: Ints
    stack: Ints
    position: Ints  # Per node, along the axis.


@kernel
def small_cut(count: int, edges: Ints, cuts_nodes: bool) -> Bools:
    """Which nodes, or else which edges, to take out of a connected graph. All, if it has no cut."""
    first, neighbours = adjacency(count, edges[:, 0].copy(), edges[:, 1].copy())
    pipes = _pipes(count, edges, cuts_nodes)
    size, arcs = len(pipes.first) - 1, len(pipes.head)
    per_node = np.empty((7, size), np.int32)
    room = np.empty((2, arcs), np.int32)
    flow = _Flow(room, per_node[:2], per_node[2:4], per_node[4], per_node[5], per_node[6])
    best, inside = _HOPELESS_SCORE, np.zeros(size, np.bool_)

    nearest = _hops(first, neighbours, 0)
    for axis, least in enumerate((0, *_NODES_FOR_MORE_AXES)):
        if count < least:
            break
        one = _hops(first, neighbours, nearest.argmax())
        nearest = np.minimum(nearest, one) if axis else one
        other = _hops(first, neighbours, (one + nearest).argmax())
        nearest = np.minimum(nearest, other)
        position = (one - other + other.max()).astype(np.int32)
        for node in range(size):
            flow.position[node] = position[node >> cuts_nodes]
        in_order = counting_sort(position, position.max() + 1)[1]
        best = _cut_along(pipes, flow, in_order, cuts_nodes, best, inside)
    if best == _HOPELESS_SCORE:
        return np.ones(count if cuts_nodes else len(edges), np.bool_)
    if cuts_nodes:
        return np.asarray(inside[::2] != inside[1::2])
    return np.asarray(inside[edges[:, 0]] != inside[edges[:, 1]])


@kernel
def _cut_along(
    pipes: _Pipes, flow: _Flow, axis: Ints, is_split: bool, best: float, inside: Bools
) -> float:
    """Mark one side of any cut that scores less than `best`, and give the best score.

    A cut scores its size over the product of the shares of its sides. The smaller side takes in all
    that it reaches and then more of the axis, so the flow so far stays of use.
    """
    size, count = len(inside), len(axis)
    for arc in range(len(pipes.head)):
        flow.room[0, arc], flow.room[1, arc] = pipes.capacity[arc], pipes.capacity[pipes.twin[arc]]
    flow.seen[:] = 0
    # Per side: nodes of the axis taken, older terminals, newest ones, and nodes reached.
    taken, settled, newest, reached = np.zeros((4, 2), np.int64)
    total = passes = 0
    for step in range(size):
        side = step if step < 2 else int(settled[1] + reached[1] < settled[0] + reached[0])
        for at in range(reached[side]):
            flow.seen[side, flow.reached[side, at]] = _TERMINAL
        settled[side] += reached[side]
        wanted, newest[side] = max(int(count * (_FIRST_SHARE if step < 2 else _STEP)), 1), 0
        while newest[side] < wanted and taken[side] < count // 2:
            node = axis[count - 1 - taken[side] if side else taken[side]]
            node = 2 * node + side if is_split else node
            taken[side] += 1
            if max(flow.seen[0, node], flow.seen[1, node]) != _TERMINAL:
                flow.seen[side, node], flow.reached[side, newest[side]] = _TERMINAL, node
                newest[side] += 1
        if newest[side] == 0:
            break
        if step == 0:
            continue
        before = total
        for turn in (side, 1 - side):
            if turn != side and total == before and step > 1:
                break
            gain = 1
            while gain:
                passes += 1
                gain, reached[turn] = _augment(pipes, flow, turn, newest[turn], passes)
                total += gain
                if _EVEN_CUT * total >= best:
                    return best
            share = (settled[turn] + reached[turn]) / size
            score = total / (share * (1 - share))
            if score < best:
                best = score
                for node in range(size):
                    inside[node] = flow.seen[turn, node] >= passes
        own, far = settled[side] + reached[side], settled[1 - side] + reached[1 - side]
        if own >= size / 2 and far >= size * 0.4:  # No cut that is left is much more even.
            break
    return best


@lean_kernel
def _augment(pipes: _Pipes, flow: _Flow, side: int, terminals: int, this_pass: int) -> Any:
    """Push along paths that share no node, seeking each depth first towards the far end.

    Gives the flow gained and the number of nodes seen, which without a gain is all in reach.
    """
    room, reached = flow.room[side], flow.reached[side]
    seen, far_seen = flow.seen[side], flow.seen[1 - side]
    stack, sign, gain, count = flow.stack, 1 - 2 * side, 0, terminals
    for terminal in range(terminals):
        stack[0], height = reached[terminal], 1
        while height:
            height -= 1
            node, lowest = u64(stack[u64(height)]), height
            if far_seen[node] == _TERMINAL:
                seen[node] = 0
                gain += _push(pipes, flow, side, node, reached[terminal])
                for left in range(height):
                    seen[stack[left]] = 0
                break
            if node != reached[terminal]:
                reached[u64(min(count, len(reached) - 1))] = node
                count += 1
            for arc in range(u64(pipes.first[node]), u64(pipes.first[node + u64(1)])):
                head = pipes.head[arc]
                if room[arc] > 0 and seen[head] < this_pass:
                    seen[head], flow.came_by[head], stack[u64(height)] = this_pass, arc, head
                    if height > lowest:
                        top = stack[u64(height - 1)]
                        if sign * flow.position[u64(top)] > sign * flow.position[head]:
                            stack[u64(height - 1)], stack[u64(height)] = head, top
                    height += 1
    return gain, count


@inlined
def _push(pipes: _Pipes, flow: _Flow, side: int, end: Any, start: Any) -> int:
    """As much as fits, along the path that was found."""
    amount, node = _UNCUTTABLE, np.int64(end)
    while node != start:
        amount = min(amount, flow.room[side, flow.came_by[node]])
        node = np.int64(pipes.head[pipes.twin[flow.came_by[node]]])
    node = np.int64(end)
    while node != start:
        arc, twin = flow.came_by[node], pipes.twin[flow.came_by[node]]
        flow.room[side, arc] -= amount
        flow.room[side, twin] += amount
        flow.room[1 - side, arc] += amount
        flow.room[1 - side, twin] -= amount
        node = np.int64(pipes.head[twin])
    return amount


@kernel
def _hops(first: Ints, neighbours: Ints, start: Any) -> Ints:
    hops, queue = np.full(len(first) - 1, -1, np.int32), np.empty(len(first), np.uint32)
    hops[start], queue[0], reached = 0, start, 1
    for done in range(len(hops)):
        node = u64(queue[done])
        for at in range(u64(first[node]), u64(first[node + u64(1)])):
            other = u64(neighbours[at])
            is_new = hops[other] < 0
            hops[other] = hops[node] + 1 if is_new else hops[other]
            queue[u64(reached)] = other
            reached += is_new
    return hops


@kernel
def _pipes(count: int, edges: Ints, is_split: bool) -> _Pipes:
    size = 2 * count if is_split else count
    arcs = 4 * len(edges) + 2 * count if is_split else 2 * len(edges)
    first = np.zeros(size + 2, np.uint32)
    for edge in range(len(edges)):
        for node in (edges[edge, 0], edges[edge, 1]):
            for half in range(1 + is_split):
                first[(node << is_split) + half + 2] += 1
    for node in range(size):
        first[node + 2] += first[node + 1] + is_split
    head, twin = np.empty(arcs, np.uint32), np.empty(arcs, np.uint32)
    capacity = np.empty(arcs, np.int32)

    def join(one: int, other: int, forward: int, backward: int) -> None:
        there, back = first[one + 1], first[other + 1]
        head[there], twin[there], capacity[there] = other, back, forward
        head[back], twin[back], capacity[back] = one, there, backward
        first[one + 1], first[other + 1] = there + 1, back + 1

    for node in range(count * is_split):
        join(2 * node, 2 * node + 1, 1, 0)
    for edge in range(len(edges)):
        one, other, weight = edges[edge, 0], edges[edge, 1], edges[edge, 2]
        if is_split:
            join(2 * one + 1, 2 * other, _UNCUTTABLE, 0)
            join(2 * other + 1, 2 * one, _UNCUTTABLE, 0)
        else:
            join(one, other, weight, weight)
    return _Pipes(first[:-1], head, twin, capacity)
