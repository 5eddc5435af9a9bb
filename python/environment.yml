# What the Python package's tests need. ./run-tests installs it into .env/python.
name: corpuscle-python
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - numpy
  - pytest
  - mypy
  # What show() takes, and a library with an HDF5 of its own
  - mdanalysis
  - mdtraj
  - ase
  - h5py
  # The widget and the example notebooks
  - anywidget
  - jupyterlab
  - matplotlib-base
  - nbclient
  - selenium
  - pip:
      # Its makers' wheel needs no CUDA toolkit, as conda-forge's build does.
      - openmm
