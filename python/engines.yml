# The engines that Interactive MD is tested against. .ci/run installs them into .env/engines.
name: corpuscle-engines
channels:
  - conda-forge
dependencies:
  - lammps=2025.07.22=cpu*nompi*
  - gromacs=2026=nompi_h*
