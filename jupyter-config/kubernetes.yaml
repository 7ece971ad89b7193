# The course's values for the Helm chart of JupyterHub. See docs/jupyterhub.md.
singleuser:
  image:
    name: REGISTRY/svm-course
    tag: "1"
  cmd: [python, -m, course_utils.commands.hub]
  defaultUrl: /lab/tree/my-svm-course/00_welcome.ipynb
  memory:
    guarantee: 600M
    limit: 2G
  cpu:
    guarantee: 0.1
    limit: 1
  storage:
    capacity: 1Gi
hub:
  config:
    Spawner:
      http_timeout: 180  # A whole class may log in within the same minute.
