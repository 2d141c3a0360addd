"""How a value draws itself in a notebook."""


class Drawable:
    """For a value that `figures.notebook` knows how to draw."""

    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        from bngui.figures.notebook import notebook_svg

        return notebook_svg(self)
