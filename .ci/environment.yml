# The checkers that .ci/run installs into .env/lint.
name: corpuscle-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1
  - clang=22.1 # holds the compiler's own headers, which clang-tidy reads
  - llvm-openmp
  - shellcheck=0.11
  - ruff
  - mypy
  - numpy
