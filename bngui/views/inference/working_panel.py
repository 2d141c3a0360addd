"""Show the working: Bayes' rule for the target, set as text."""

from collections.abc import Callable
from html import escape

from PySide6.QtWidgets import QTextEdit

from bngui.algorithms.inference.findings import describe_all
from bngui.algorithms.inference.working import Passage, working
from bngui.core.evidence import Evidence
from bngui.core.wording import listing
from bngui.formats.files import write_atomically
from bngui.models.workbench import Workbench
from bngui.views.inference.question import Asked, Question
from bngui.views.widgets.exporting import export


class Working(Question[list[Passage]]):
    needs = 1

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.text = QTextEdit(readOnly=True)
        self.text.setAccessibleName("The working")
        self.add_export("Export the working…", self._export)
        self.arrange([], [(self.text, 1)])

    def work(self, asked: Asked) -> Callable[[], list[Passage]]:
        def steps() -> list[Passage]:
            network, findings = asked.situation
            return working(network, asked.target, findings, asked.labels)

        return steps

    def present(self, answer: list[Passage], asked: Asked) -> None:
        parts = []
        if settings := describe_all(asked.network, Evidence({}, asked.evidence.interventions), asked.label):
            forced = "A forced node has no parents, and takes its state with probability 1."
            parts.append(f"<p>All this is under {escape(listing(settings))}. {forced}</p>")
        for number, passage in enumerate(answer):
            title = f"{number}. {passage.title}" if number else passage.title
            heading = f"<b>{escape(title)}</b><br>{escape(passage.remark)}"
            parts.append(f"<p style='margin:{14 if number else 0}px 0 4px 0'>{heading}</p>")
            parts += map(_paragraph, passage.lines)
        self.text.setHtml("".join(parts))

    def _export(self) -> None:
        text, filters = self.text.toPlainText() + "\n", {"Text": ["*.txt"]}
        export(
            self.bench, self, "Export the working", "working", filters, lambda p: write_atomically(p, text)
        )


def _paragraph(line: str) -> str:
    top, left = (1, 22) if line.startswith("  ") else (5, 12)
    sum_, _, aside = line.partition("\t")
    small = f" <small><i>{escape(aside).replace(' ', '&nbsp;')}</i></small>" if aside else ""
    return f"<p style='margin:{top}px 0 0 {left}px; text-indent:-12px'>{escape(sum_)}{small}</p>"
