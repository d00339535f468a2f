"""Make a clean environment with Colab's libraries, and let a notebook's first cell install into it.

    python tests/like_colab.py FOLDER

The cell runs twice, with a stand-in for `google.colab`: from the checkout's git URL, and then from
a wheel. Neither may replace a package. The wheel stays, with nbval, for `make notebooks`.
It needs a package index and some minutes, which is why pytest does not collect it.
"""

import json
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from playlab.course.notebooks import first_cell

ROOT = Path(__file__).resolve().parent.parent

# From pip-freeze.txt in github.com/googlecolab/backend-info, at 003ff57.
COLAB = [
    *("tensorflow==2.21.0", "keras==3.13.2", "numpy==2.1.3", "numba==0.61.2"),
    *("matplotlib==3.10.0", "scikit-learn==1.6.1", "ipython==7.34.0", "ipywidgets==7.7.1"),
]
AS_ON_COLAB = """
import shutil, sys, types
upload = lambda: shutil.copy({wheel!r}, ".")
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=upload))
{cell}
import playlab
assert playlab.__file__.startswith(sys.prefix), playlab.__file__
"""


def pip(python, *words):
    command = [python, "-m", "pip", "--disable-pip-version-check", *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def versions(python):
    return {
        each["name"]: each["version"] for each in json.loads(pip(python, "list", "--format=json"))
    }


def run_first_cell(python, url, wheel):
    before = versions(python)
    with TemporaryDirectory() as empty:
        code = AS_ON_COLAB.format(wheel=str(wheel), cell=first_cell(url).source)
        subprocess.run([python, "-c", code], cwd=empty, check=True)
    after = versions(python)
    replaced = {
        name: (old, after.get(name)) for name, old in before.items() if after.get(name) != old
    }
    if replaced or "playlab" in before:
        sys.exit(f"The first cell had Playlab already, or replaced packages: {replaced}")
    print(f"Installed from {'git' if url else 'a wheel'}; all {len(before)} packages were kept.")


def main(folder):
    if folder.exists() and not (folder / "pyvenv.cfg").exists():
        sys.exit(f"{folder} is not a virtual environment, so it is left as it is.")
    venv.create(folder, clear=True, symlinks=True, with_pip=True)
    python = folder / "bin/python"
    pip(python, "install", "--no-compile", *COLAB, "nbval")
    with TemporaryDirectory() as built:
        pip(python, "wheel", "--no-deps", "--wheel-dir", built, ROOT)
        (wheel,) = Path(built).glob("playlab-*.whl")
        run_first_cell(python, ROOT.as_uri(), wheel)
        pip(python, "uninstall", "--yes", "playlab")
        run_first_cell(python, "", wheel)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
