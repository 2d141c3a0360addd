"""What a page shows in place of its content while there are no rows."""

from bngui.views.data.data_bar import DataBar, for_window
from bngui.views.page import Panel
from bngui.views.widgets.actions import add_action
from bngui.views.widgets.boxes import column
from bngui.views.widgets.messages import Hint


class NoRows(Panel):
    """Says why there are none, and offers the next step. `purpose` says what the page does with rows."""

    def __init__(self, bar: DataBar, purpose: str, example: str = "asia") -> None:
        super().__init__(bar.bench)
        self._bar = bar
        self._purpose = purpose
        self._example = example
        self.follow(bar.data.changed)
        self.first_step = add_action(self, "", lambda: self._step())
        self.open_action = add_action(self, "Open a table…", bar.ask_table)
        for action in (self.first_step, self.open_action):
            action.setProperty("menu", None)  # the bar has these in the menu already
        self.hint = Hint("table-large", "", "", self.first_step, self.open_action)
        self.setLayout(column(self.hint))
        self._step = bar.sample_now

    def refresh(self) -> None:
        data = self._bar.data
        network = self.bench.document.network
        if data.table_moved:
            self.hint.say("Where is the table?", f"{data.error} Your choices about it are kept.")
            text = "Locate it…"
            self._step = self._bar.ask_location
        elif data.error:
            self.hint.say(
                "No sample" if data.source.sample else "The table was not read", for_window(data.error)
            )
            text = "Try again"
            self._step = data.reload
        elif network.nodes and len(network.cpts) == len(network.nodes):
            missing = self._bar.form.missing.value()
            gaps = f" with {missing:g}% of the cells forgotten" if missing else ""
            self.hint.say(
                "No rows yet", f"{self._purpose} Sample cases from this network{gaps}, or open a table."
            )
            text = f"Sample {self._bar.form.rows.whole:,} rows"
            self._step = self._bar.sample_now
        else:
            self.hint.say(
                "No rows yet", f"{self._purpose} Open a table, or sample from a network that has its CPTs."
            )
            text = "Try an example"
            self._step = self._try_example
        if data.loading:
            self.hint.say("Sampling…" if data.source.sample else f"Reading {data.source.title}…")
        self.first_step.setText(text)
        self.first_step.setIconText(text)
        self.first_step.setToolTip("")
        for button in self.hint.buttons:
            button.setVisible(not data.loading)

    def _try_example(self) -> None:
        self.bench.open(f"example:{self._example}")
