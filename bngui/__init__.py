"""Draw, teach and learn discrete Bayesian networks. Importing this package loads no Qt.

The public names are listed in ``__init__.pyi`` and imported on first use, which keeps the command quick.
"""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        value = version(__name__)
    else:
        value = _load(name)
    globals()[name] = value
    return value
