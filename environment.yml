# Everything that builds and runs Corpuscle. ./run installs it into .env/main.
name: corpuscle
channels:
  - conda-forge
dependencies:
  # CUDA 12 runs on drivers from 525, where CUDA 13 needs 580.
  - cuda-version=12.9
  - cuda-nvcc=12.9
  - cuda-cudart-dev=12.9
  - cuda-cudart-static=12.9
  - cuda-cccl=12.9
  - gxx_linux-64=14
  - cmake=4
  - ninja=1
  - ccache=4
  # Window. Mesa is left out: here it would hide the system's driver for AMD and Intel cards.
  - glfw=3.5
  - glad=0.1.36
  - libgl-devel=1.7
  - libegl-devel=1.7
  - libopengl-devel=1.7
  - glm=1.0
  - imgui=1.92.3
  - implot=0.17
  - libvulkan-headers=1 # the CMake package of imgui asks for them
  - font-ttf-ubuntu=0.83
  # Files and the command line
  - cli11=2.7
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - libpng=1.6
  - zlib=1.3
  - libarchive=3.8
  - highfive=3.3
  - gemmi=0.7
  # The window in a browser
  - libboost-headers=1.91
  - libjpeg-turbo=3
  - openssl=3
  # The Python package
  - nanobind=2.12
  - hatchling=1
  - numpy
  - patchelf=0.19
  # Several processes
  - openmpi=5.0
  # Tests
  - catch2=3.16
  - chemfiles-lib=0.10.4
