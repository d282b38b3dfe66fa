import sys
from pathlib import Path

# packaging/ is no package, lest it hide PyPI's `packaging`, so its modules are found as dev.py
# finds them.
sys.path.append(str(Path(__file__).parents[2] / "packaging"))
