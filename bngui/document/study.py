"""The class, the feature subsets and the costs of a decision, as a document keeps them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bngui.core.change import Change
from bngui.core.errors import SettingError
from bngui.core.kinds import as_mapping, as_number
from bngui.core.wording import no_such
from bngui.data.reading_options import ReadingOptions

ALL_FEATURES = "All features"
SUBSET_METHODS = ("all", "chosen", "information", "blanket")
MAX_LOSS = 1e12


@dataclass(frozen=True)
class Subset:
    """Which features a classifier may use.

    `method` is "all", "chosen" (the listed `features`), "information" (the `count` features with the most
    mutual information with the class) or "blanket" (the class's Markov blanket in a learned network).
    The last two are rules, which each training fold applies afresh.
    """

    method: str = "all"
    features: tuple[str, ...] = ()
    count: int = 0

    def __post_init__(self) -> None:
        if self.method not in SUBSET_METHODS:
            raise SettingError(no_such("kind of feature subset", self.method, SUBSET_METHODS))
        if self.method == "information" and self.count < 1:
            raise SettingError("A subset by mutual information needs a count of 1 or more features.")


@dataclass(frozen=True)
class Costs:
    """What each mistake costs, and how common each class is where the decisions will be made.

    Parameters
    ----------
    losses
        ``losses[true][chosen]``, where it differs from 0 for a right choice and 1 for a wrong one.
    priors
        By class, in proportion. Unless every class has one, the model's own are used.

    Examples
    --------
    >>> costs = Costs({"ill": {"well": 20}})
    >>> costs.loss("ill", "well"), costs.loss("well", "ill"), costs.loss("ill", "ill")
    (20, 1.0, 0.0)
    """

    losses: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    priors: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "losses", as_mapping(self.losses, "losses"))
        object.__setattr__(self, "priors", as_mapping(self.priors, "priors"))
        for true, row in self.losses.items():
            for chosen, loss in as_mapping(row, f"losses[{true!r}]").items():
                if not abs(as_number(loss, f"losses[{true!r}][{chosen!r}]")) <= MAX_LOSS:
                    raise SettingError(
                        f"The loss of choosing {chosen} when {true} is true is {loss}. "
                        f"Give a number no larger than {MAX_LOSS:g}."
                    )
        for state, prior in self.priors.items():
            if not 0 <= as_number(prior, f"priors[{state!r}]") < math.inf:
                raise SettingError(f"The prior of {state} is {prior}. Give a number that is not negative.")
        if self.priors and not any(self.priors.values()):
            raise SettingError("The priors are all zero. Give at least one class a prior above zero.")

    def loss(self, true: str, chosen: str) -> float:
        """What it costs to decide for the class `chosen` when the case belongs to `true`."""
        return self.losses.get(true, {}).get(chosen, float(true != chosen))

    def with_loss(self, true: str, chosen: str, loss: float) -> Costs:
        """With that one entry of the loss matrix changed."""
        return replace(self, losses={**self.losses, true: {**self.losses.get(true, {}), chosen: loss}})

    def renamed(self, names: Mapping[str, str]) -> Costs:
        """The same costs, where `names` gives the new name of each class that changes."""

        def keyed(values: Mapping[str, float]) -> dict[str, float]:
            return {names.get(state, state): value for state, value in values.items()}

        losses = {names.get(true, true): keyed(row) for true, row in self.losses.items()}
        return Costs(losses, keyed(self.priors))


@dataclass(frozen=True)
class Trained:
    """Says that the document's network was trained to predict `target`, and how it then took a row:
    it saw only the `features`, and a gap in one of `gaps` became the state given there."""

    target: str = ""
    features: tuple[str, ...] = ()
    gaps: Mapping[str, str] = field(default_factory=dict)

    def following(self, change: Change) -> Trained | None:
        """A network with other nodes or arcs is no longer the one that was trained."""
        before = change.before.dag.renamed(change.nodes)
        after = change.after.dag
        if (set(before.nodes), set(before.arcs)) != (set(after.nodes), set(after.arcs)):
            return None
        renamed = {node: change.state(node, state) for node, state in self.gaps.items()}
        gaps = {node: state for node, state in renamed.items() if state}
        return Trained(change.node(self.target) or "", change.names(self.features), change.keys(gaps))


@dataclass(frozen=True)
class Study:
    """What a document says about classifying that names columns, states or files.

    It stands apart from the other settings of `Classify`, because renames must reach it, its path moves
    with the document, and other pages read it too.

    Attributes
    ----------
    target
        The class. If it is empty, the column that the file marks, or else the last usable one.
    subsets
        The feature subsets, by name.
    test_table
        A table to score on instead of by folds. Its path is kept like that of the data.
    test_options
        How to read it, where it is not read like the data.
    costs
        By node or column, so that a decision about a node and a comparison of classifiers share them.
    trained
        How the document's network takes a row, if it is a trained classifier.
    """

    target: str = ""
    subsets: Mapping[str, Subset] = field(default_factory=lambda: {ALL_FEATURES: Subset()})
    test_table: str = ""
    test_options: ReadingOptions = field(default_factory=ReadingOptions)
    costs: Mapping[str, Costs] = field(default_factory=dict)
    trained: Trained | None = None

    def costs_of(self, node: str) -> Costs:
        return self.costs.get(node, Costs())

    def with_costs(self, node: str, costs: Costs) -> Study:
        return replace(self, costs={**self.costs, node: costs})

    def following(self, change: Change) -> Study:
        # A study names columns, which outlive the nodes of the same name, so a removal changes nothing.
        trained = self.trained and self.trained.following(change)
        if not change.nodes and not change.states and trained == self.trained:
            return self

        def new(name: str) -> str:
            return change.nodes.get(name, name)

        return replace(
            self,
            target=new(self.target),
            trained=trained,
            subsets={
                name: replace(s, features=tuple(map(new, s.features))) for name, s in self.subsets.items()
            },
            costs={
                new(node): costs.renamed(change.states.get(node, {})) for node, costs in self.costs.items()
            },
        )
