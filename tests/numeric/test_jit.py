import subprocess
import sys

PROGRAM = """
import sys, numpy, scipy.sparse
from boxwood.numeric.sparse import product
print(product(scipy.sparse.csr_array([[2.0, 3.0]]), numpy.ones((2, 1))).item(), "numba.np.arraymath" in sys.modules)
"""


def test_a_cached_kernel_runs_without_loading_the_compiler():
    for _ in ("fills the cache", "uses it"):
        printed = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["5.0", "False"]
