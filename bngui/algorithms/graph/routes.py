"""Simple paths through a graph of states, shortest first, with a polynomial wait for each one.

A depth-first listing can spend exponential time in dead ends before it finds the next path. Lawler's scheme
does not. Having given one route, it splits those still to come by where they first leave it. Each part waits
in a heap under a lower bound on its length, and is searched only when that bound comes up. So a dead end
costs one search, however many ways it has of going nowhere.

A state is ``2 * node + 1`` if the node was entered along an arc, and ``2 * node`` if against one. So
``state >> 1`` is the node, and ``state & 1`` the way in.

References
----------
Lawler, E. L. (1972). A procedure for computing the K best solutions to discrete optimization problems and
its application to the shortest path problem. *Management Science* 18, 401–405.
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count

from bngui.core.progress import checkpoint

Route = tuple[int, ...]


def shortest_first(
    starts: Iterable[int], goals: Collection[int], moves_from: Callable[[int], list[int]]
) -> Iterator[Route]:
    """Each route that repeats no node, shortest first.

    Parameters
    ----------
    starts
        The states that a route may begin with.
    goals
        The nodes at which a route ends.
    moves_from
        The states that may follow a state. Cutting a loop out of an allowed route must leave an allowed
        route, so that a shortest one is simple.

    Yields
    ------
    tuple of int
        The states along a route.

    Examples
    --------
    From node 0 to node 2, directly or by way of node 1:

    >>> moves = {0: [3, 5], 3: [5]}
    >>> list(shortest_first([0], {2}, moves.__getitem__))
    [(0, 5), (0, 3, 5)]
    """
    starts = list(starts)
    moves, distance = _explore(starts, goals, moves_from)
    serial = count()
    # A part holds the routes that begin with base[:cut] and then `state`: (bound, serial, base, cut, state).
    waiting: list[tuple[int, int, Route, int, int]] = [
        (distance[state] + 1, next(serial), (), 0, state) for state in starts if state in distance
    ]
    heapq.heapify(waiting)
    while waiting:
        checkpoint()
        bound, _, base, cut, state = heapq.heappop(waiting)
        visited = {used >> 1 for used in base[:cut]} | {state >> 1}
        ending = _shortest(state, visited, moves, distance)
        if ending is None:
            continue
        route = base[:cut] + ending
        if len(route) > bound:  # another part may hold a shorter one
            heapq.heappush(waiting, (len(route), next(serial), base, cut, state))
            continue
        yield route
        place = {used >> 1: index for index, used in enumerate(route)}
        for index in range(cut + 1, len(route)):
            for other in moves[route[index - 1]]:
                if other in distance and place.get(other >> 1, len(route)) > index:
                    heapq.heappush(waiting, (index + 1 + distance[other], next(serial), route, index, other))


def _explore(
    starts: list[int], goals: Collection[int], moves_from: Callable[[int], list[int]]
) -> tuple[dict[int, list[int]], dict[int, int]]:
    """The moves out of each state in reach, and the distance to a goal from each state that has one."""
    moves: dict[int, list[int]] = {}
    sources: dict[int, list[int]] = {state: [] for state in starts}
    queue = list(starts)
    for state in queue:
        moves[state] = [] if state >> 1 in goals else moves_from(state)
        for other in moves[state]:
            if other in sources:
                sources[other].append(state)
            else:
                sources[other] = [state]
                queue.append(other)
    queue = [state for state in queue if state >> 1 in goals]
    distance = dict.fromkeys(queue, 0)
    for state in queue:
        for source in sources[state]:
            if source not in distance:
                distance[source] = distance[state] + 1
                queue.append(source)
    return moves, distance


def _shortest(
    start: int, avoid: set[int], moves: dict[int, list[int]], distance: dict[int, int]
) -> Route | None:
    """A* to a goal, deepest first among equals, so that it walks straight there if nothing is in the way."""
    came_from: dict[int, int] = {}
    frontier = [(distance[start], distance[start], start, -1)]
    while frontier:
        total, left, state, before = heapq.heappop(frontier)
        if state in came_from:
            continue
        came_from[state] = before
        if not left:
            route = [state]
            while route[-1] != start:
                route.append(came_from[route[-1]])
            return tuple(reversed(route))
        for other in moves[state]:
            if other in distance and other >> 1 not in avoid and other not in came_from:
                heapq.heappush(frontier, (total - left + 1 + distance[other], distance[other], other, state))
    return None
