"""What a JupyterHub runs for each student: `python -m course_utils.commands.hub`.

It updates their lessons, from the folder that SVM_COURSE may name and in the language that
SVM_COURSE_LANG may name, and starts their server.
"""

import os
import subprocess
import sys

from course_utils.commands.arguments import DEFAULT_FOLDER
from course_utils.commands.launch import LAB_SETTINGS

SETTINGS = [
    *LAB_SETTINGS,
    # Each lesson left open holds a kernel's memory. Stop those idle for an hour.
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
]
# The students already keep the cores busy: more threads per kernel only compete.
THREADS = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

if __name__ == "__main__":
    copy = [sys.executable, "-m", "course_utils.cli", f"~/{DEFAULT_FOLDER}", "--copy-only"]
    for option, variable in [("--course", "SVM_COURSE"), ("--lang", "SVM_COURSE_LANG")]:
        if value := os.environ.get(variable):
            copy += [option, value]
    # If this fails, the hub's log says why, and the student can still reach their work.
    subprocess.run(copy, check=False)
    server = "jupyterhub-singleuser"
    os.execvpe(server, [server, *SETTINGS, *sys.argv[1:]], {**THREADS, **os.environ})
