"""Questions of probability, in the Network workspace."""

from bngui.views.page import PageEntry

PAGES: tuple[PageEntry, ...] = (
    PageEntry(
        "Junction tree",
        "bngui.views.inference.tree_page:TreePage",
        "The cliques behind the probabilities, a message at a time",
    ),
)
