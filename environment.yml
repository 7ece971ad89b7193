# conda env create -f environment.yml
# The version ranges are in pyproject.toml; pip adds what is not listed here.
name: svm-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12  # Binder reads only an exact version. Any from 3.11 will do.
  - jupyterlab
  - numpy
  - matplotlib-base
  - scikit-learn
  - pandas
  - ipywidgets
  - anywidget
  - pip>=25.1
  - pip:
      - -e .
