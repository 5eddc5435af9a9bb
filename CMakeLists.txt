cmake_minimum_required(VERSION 3.28)
project(corpuscle VERSION 0.1.0 LANGUAGES C CXX) # HDF5 is found with a C compiler

option(CORPUSCLE_BUNDLE "Install copies of the libraries that the system lacks" ON)
option(CORPUSCLE_CUDA "Build the CUDA back end, which needs the CUDA toolkit" ON)
option(CORPUSCLE_FUZZ "Link the parsers with libFuzzer, as fuzz/run does" OFF)
option(CORPUSCLE_LINE_INFO "Keep the source lines of kernels, for profilers" ON)
option(CORPUSCLE_MPI "Work across the processes of a launcher, which needs MPI" ON)
option(CORPUSCLE_PYTHON "Offer the target corpuscle_python, where nanobind is found" ON)
option(CORPUSCLE_TESTS "Build the tests" ON)
option(CORPUSCLE_UNITY "Compile each folder as one file" ON)
option(CORPUSCLE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where libraries go") # conda does not look in lib64

include(GNUInstallDirs)
include(cmake/modules.cmake)
include(cmake/embed.cmake)

find_package(CLI11 REQUIRED)
find_package(gemmi REQUIRED)
find_package(glad REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_package(HighFive REQUIRED)
find_package(imgui REQUIRED)
find_package(implot REQUIRED)
find_package(LibArchive REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_path(CORPUSCLE_BOOST_HEADERS boost/beast.hpp REQUIRED) # which have no CMake package by themselves
find_file(CORPUSCLE_FONT Ubuntu-R.ttf PATH_SUFFIXES fonts REQUIRED)
find_file(CORPUSCLE_HEADING_FONT Ubuntu-M.ttf PATH_SUFFIXES fonts REQUIRED)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     shaders/* assets/browser/* assets/demo/*.toml assets/demo/*.gz assets/demo/*.xtc
     assets/force_field/*.str assets/imd/*.sh)
if(CORPUSCLE_MPI)
  list(APPEND embedded mpi.so=${PROJECT_BINARY_DIR}/libcorpuscle_mpi.so)
endif()
corpuscle_embed(${PROJECT_BINARY_DIR}/embedded.cpp ${embedded}
                fonts/text.ttf=${CORPUSCLE_FONT} fonts/heading.ttf=${CORPUSCLE_HEADING_FONT})

corpuscle_module(engine/base PUBLIC glm::glm-header-only)
target_sources(corpuscle_base PRIVATE ${PROJECT_BINARY_DIR}/embedded.cpp)
corpuscle_module(engine/compute PUBLIC corpuscle_base)
corpuscle_module(engine/data PUBLIC corpuscle_compute)
corpuscle_module(engine/arrays PUBLIC corpuscle_data PRIVATE OpenMP::OpenMP_CXX)
corpuscle_module(engine/neighbours PUBLIC corpuscle_data PRIVATE OpenMP::OpenMP_CXX)
corpuscle_module(engine/molecule PUBLIC corpuscle_neighbours PRIVATE OpenMP::OpenMP_CXX)
corpuscle_module(engine/surface PUBLIC corpuscle_neighbours PRIVATE OpenMP::OpenMP_CXX)
corpuscle_module(engine/ils PUBLIC corpuscle_data PRIVATE OpenMP::OpenMP_CXX)
corpuscle_module(engine/io PUBLIC corpuscle_molecule tomlplusplus::tomlplusplus
  PRIVATE gemmi::gemmi_cpp HighFive::HighFive LibArchive::LibArchive nlohmann_json::nlohmann_json
          PNG::PNG ZLIB::ZLIB OpenMP::OpenMP_CXX)
corpuscle_module(engine/pipeline PUBLIC corpuscle_ils corpuscle_io corpuscle_surface
  PRIVATE OpenMP::OpenMP_CXX)
file(GLOB models CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/engine/models engine/models/*)
foreach(model IN LISTS models)
  corpuscle_module(engine/models/${model} PUBLIC corpuscle_pipeline PRIVATE OpenMP::OpenMP_CXX)
endforeach()
list(TRANSFORM models PREPEND corpuscle_)
target_compile_options(corpuscle_tissue PRIVATE -ffp-contract=off) # see --fmad below
corpuscle_module(engine/analysis PUBLIC corpuscle_pipeline PRIVATE OpenMP::OpenMP_CXX)
foreach(method corpuscle_analysis corpuscle_ils corpuscle_surface ${models})
  # Lets loops that take roots or choose between values be vectorised. No result changes.
  target_compile_options(${method} PRIVATE -fno-trapping-math -fno-math-errno)
endforeach()
corpuscle_module(engine/scene PUBLIC corpuscle_analysis corpuscle_arrays ${models})
corpuscle_module(engine/jobs PUBLIC corpuscle_scene)
corpuscle_module(engine/render PUBLIC corpuscle_scene
  PRIVATE glad::glad OpenGL::EGL OpenMP::OpenMP_CXX imgui::imgui) # the last for its stb_truetype
corpuscle_module(app PUBLIC corpuscle_jobs corpuscle_render nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 glad::glad glfw imgui::imgui implot::implot libjpeg-turbo::turbojpeg
          OpenMP::OpenMP_CXX OpenSSL::Crypto ${CMAKE_DL_LIBS})
target_include_directories(corpuscle_app SYSTEM PRIVATE ${CORPUSCLE_BOOST_HEADERS})
target_compile_definitions(corpuscle_app PRIVATE
  CORPUSCLE_VERSION="${PROJECT_VERSION}" BOOST_BEAST_FILE_BUFFER_SIZE=65536)

if(CORPUSCLE_MPI)
  # An embedded module, which only a launched process loads: loading MPI can take half a second.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
  add_library(corpuscle_mpi MODULE engine/mpi/mpi_ranks.cpp)
  target_include_directories(corpuscle_mpi PRIVATE
    ${PROJECT_BINARY_DIR}/include/base ${PROJECT_BINARY_DIR}/include/compute)
  target_link_libraries(corpuscle_mpi PRIVATE MPI::MPI_CXX OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
  corpuscle_warnings(corpuscle_mpi)
  add_custom_command(TARGET corpuscle_mpi POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -DMODULE=$<TARGET_FILE:corpuscle_mpi> "-DLIBRARIES=${MPI_CXX_LIBRARIES}"
            -DKNOWN=$<$<NOT:$<BOOL:${CORPUSCLE_BUNDLE}>>:${CMAKE_INSTALL_FULL_LIBDIR}>
            -P ${PROJECT_SOURCE_DIR}/cmake/mpi_rpath.cmake)
  add_dependencies(corpuscle_base corpuscle_mpi)
  target_link_options(corpuscle_app INTERFACE "LINKER:--export-dynamic-symbol=*corpuscle*")
  target_compile_definitions(corpuscle_app PRIVATE CORPUSCLE_WITH_MPI)
endif()

if(CORPUSCLE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75) # with its PTX, which newer cards compile when they start
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  corpuscle_module(cuda PUBLIC corpuscle_compute
    PRIVATE corpuscle_render glad::glad CUDA::cudart_static)
  # Without relaxed constexpr, GLM's arithmetic compiles to NaN in device code, and no warning.
  target_compile_options(corpuscle_cuda PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr --extended-lambda
                               $<$<BOOL:${CORPUSCLE_LINE_INFO}>:-lineinfo> 
                               -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>)
  # A cell must round alike whether its ring was kept, repaired or built, or a resumed run would differ.
  set_source_files_properties(cuda/tissue/providers.cu cuda/tissue/vertex_system.cu
    PROPERTIES COMPILE_OPTIONS --fmad=false)
  target_link_libraries(corpuscle_app PRIVATE corpuscle_cuda)
  target_compile_definitions(corpuscle_app PRIVATE CORPUSCLE_WITH_CUDA)
endif()

add_executable(corpuscle app/main.cpp)
target_link_libraries(corpuscle PRIVATE corpuscle_app)
corpuscle_warnings(corpuscle)

include(cmake/library.cmake)
include(cmake/install.cmake)
include(cmake/python.cmake)

add_library(corpuscle_parsers OBJECT EXCLUDE_FROM_ALL fuzz/parsers.cpp)
target_include_directories(corpuscle_parsers PUBLIC ${PROJECT_BINARY_DIR}/include/app)
target_link_libraries(corpuscle_parsers PUBLIC corpuscle_io)
corpuscle_warnings(corpuscle_parsers)
if(CORPUSCLE_FUZZ)
  add_executable(corpuscle_fuzz app/serve/access.cpp app/serve/messages.cpp app/serve/pacer.cpp)
  target_link_libraries(corpuscle_fuzz PRIVATE
    corpuscle_parsers nlohmann_json::nlohmann_json OpenSSL::Crypto -fsanitize=fuzzer)
endif()

if(CORPUSCLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
