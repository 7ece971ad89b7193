"""JupyterHub for one class on one server. See docs/jupyterhub.md."""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821
programs = Path(sys.executable).parent

# Students log in with their accounts on this server, if they are in this Unix group.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"svm-students"}

# Passwords must travel over HTTPS: the hub listens on loopback, behind your web server.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# At each start, and as the student, bring their folder of lessons up to date.
c.Spawner.cmd = [sys.executable, "-m", "course_utils.commands.hub"]
c.Spawner.default_url = "/lab/tree/my-svm-course/00_welcome.ipynb"
c.Spawner.environment = {
    "PATH": f"{programs}{os.pathsep}{os.defpath}",
    "SVM_COURSE": "",  # To teach your own edition: its folder, which students must be able to read.
    "SVM_COURSE_LANG": "",  # "fr" gives every student the French edition.
}
c.Spawner.http_timeout = 180  # A whole class may log in within the same minute.
