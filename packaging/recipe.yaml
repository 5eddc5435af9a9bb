# The conda package. docs/install.md shows how to build it. Versions follow environment.yml.
context:
  version: "0.1.0"
  git_url: ${{ env.get("CORPUSCLE_GIT_URL", default="") }}
  # A card runs the code of its own major version, of any minor one up to its own. So these serve
  # Turing, Ampere and Ada, Hopper, and both kinds of Blackwell. Later cards compile the last one's PTX.
  architectures: ${{ env.get("CORPUSCLE_CUDA_ARCH", default="75-real;80-real;90-real;100-real;120") }}
  python_version: ${{ env.get("CORPUSCLE_PYTHON_VERSION", default="3.13") }}

package:
  name: corpuscle
  version: ${{ version }}

source:
  - if: git_url
    then:
      git: ${{ git_url }}
      rev: ${{ env.get("CORPUSCLE_GIT_REV", default="HEAD") }}
    else:
      path: ..

build:
  number: 0
  script:
    # Activation sets flags for old processors. Without them, the code is compiled as it is tested.
    - unset CFLAGS CXXFLAGS CPPFLAGS
    # Without the library path, CMake takes the runtime of any other CUDA toolkit on the PATH.
    - >-
      cmake -S . -B build-package -G Ninja -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_LIBRARY_PATH="$BUILD_PREFIX/targets/x86_64-linux/lib"
      -DCMAKE_CUDA_ARCHITECTURES="${{ architectures }}"
      -DCORPUSCLE_BUNDLE=OFF -DCORPUSCLE_LINE_INFO=OFF -DCORPUSCLE_TESTS=OFF
      -DPython_EXECUTABLE="$PYTHON"
    - cmake --build build-package --parallel "$CPU_COUNT"
    - cmake --install build-package --strip
    - cmake --build build-package --parallel "$CPU_COUNT" --target corpuscle_python
    - cp -r python/corpuscle "$SP_DIR/"
    - $STRIP -o "$SP_DIR/corpuscle/_core.abi3.so" build-package/python/_core.abi3.so
    - $PYTHON -B -m corpuscle._stubs >stubs.pyi && mv stubs.pyi "$SP_DIR/corpuscle/__init__.pyi"

requirements:
  build:
    - gxx_${{ target_platform }} 14.*
    - sysroot_${{ target_platform }} 2.28.*
    - cuda-nvcc 12.9.*
    - cmake 4.*
    - ninja 1.*
  host:
    - libgomp
    - glfw 3.5.*
    - glad 0.1.36.*
    - libgl-devel 1.7.*
    - libegl-devel 1.7.*
    - libopengl-devel 1.7.*
    - glm 1.0.*
    - imgui 1.92.3.*
    - implot 0.17.*
    - libvulkan-headers 1.*
    - font-ttf-ubuntu 0.83.*
    - cli11 2.7.*
    - tomlplusplus 3.3.*
    - nlohmann_json 3.12.*
    - libpng 1.6.*
    - zlib 1.3.*
    - libarchive 3.8.*
    - highfive 3.3.*
    - hdf5
    - gemmi 0.7.*
    - libboost-headers 1.91.*
    - libjpeg-turbo 3.*
    - openssl 3.*
    - openmpi 5.0.*
    - python ${{ python_version }}.*
    - nanobind 2.12.*
    - numpy
  run:
    - numpy
    - ${{ pin_compatible('gemmi', upper_bound='x.x.x') }}
  # The CUDA runtime is linked statically, and GLM is headers alone.
  ignore_run_exports:
    by_name: [cuda-version, cuda-cudart, glm]

tests:
  - package_contents:
      bin: [corpuscle]
      include: [corpuscle/particles.hpp, corpuscle/surface.hpp]
      files:
        - lib/cmake/corpuscle/corpuscle-config.cmake
        - share/applications/corpuscle.desktop
        - share/doc/corpuscle/NOTICE.md
  - script:
      - corpuscle surface demo:protein -o protein.obj
      - test -s protein.obj
      - python -c "import corpuscle; assert corpuscle.surface('demo:protein').area > 0"

about:
  summary: A viewer for particle systems, in which everything on screen is computed live on the GPU
  license: BSD-3-Clause
  license_file:
    - LICENSE
    - NOTICE.md
    - assets/demo/LICENSE.openmmtools
    - packaging/licences/
