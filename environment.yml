# The route for conda users. It lists what pyproject.toml lists; a test keeps the two in step.
name: bayes-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - charset-normalizer>=3.4
  - ipykernel>=6.29
  - ipython>=8.20
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - scikit-learn>=1.6
  - scipy>=1.15
  - pip
  - pip:
      # This brings chardet too: conda-forge's 7.4 misjudges short labels far more often.
      - -e .[test]
