# The compiler that fuzz/run installs into .env/fuzz.
name: corpuscle-fuzz
channels:
  - conda-forge
dependencies:
  - clangxx=22.1
  - compiler-rt=22.1
  - llvm-openmp
  - llvm-tools=22.1 # names the lines of a finding
