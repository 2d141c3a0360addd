import subprocess
import sys

CALLEE = """
from bngui.algorithms.kernel import helper
from toy.constants import STEP

@helper
def step(x):
    return x + STEP
"""
CALLER = """
from bngui.algorithms.kernel import kernel
from toy.callee_kernel import step

@kernel("int64")
def run(x):
    return step(x)
"""


def test_a_kernel_is_compiled_again_after_a_change_in_what_it_imports(tmp_path):
    toy = tmp_path / "toy"
    toy.mkdir()
    (toy / "constants.py").write_text("STEP = 1")
    (toy / "callee_kernel.py").write_text(CALLEE)
    (toy / "caller_kernel.py").write_text(CALLER)

    def answer_and_cache_hits():
        code = "from toy.caller_kernel import run; print(run(10), len(run.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, text=True).split()

    assert answer_and_cache_hits() == ["11", "0"]
    assert answer_and_cache_hits() == ["11", "1"]
    (toy / "callee_kernel.py").write_text(CALLEE.replace("+", "-"))
    assert answer_and_cache_hits() == ["9", "0"]
    (toy / "constants.py").write_text("STEP = 5")
    assert answer_and_cache_hits() == ["5", "0"]
