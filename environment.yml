# conda env create -f environment.yml && conda activate skillbias
# The Make targets then use this environment in place of .venv.
name: skillbias
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - jupyterlab=4.6.4
  - matplotlib-base=3.11.2
  - nbval=0.11.0
  - numpy=2.4.6
  - pandas=3.0.6
  - papermill=2.7.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - seaborn=0.13.2
  - pip
  - pip:
      - trueskill==0.4.5 # not on conda-forge
      - -r requirements.txt # the smaller packages, at the versions that .venv has
      - -e .
