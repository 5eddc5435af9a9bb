# corpuscle._core, the compiled part of the Python package. It holds the whole program.
# scripts/wheel.sh packs it with the libraries that it needs.
if(NOT CORPUSCLE_PYTHON)
  return()
endif()

# The environment's own nanobind also serves a Python from elsewhere.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib/python3.*/site-packages/nanobind/cmake OUTPUT_VARIABLE patterns)
file(GLOB nanobind_folders ${patterns})
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
if(Python_FOUND)
  find_package(nanobind CONFIG QUIET HINTS ${nanobind_folders})
endif()
if(NOT nanobind_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS python/core/*.cpp)
nanobind_add_module(corpuscle_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
get_target_property(runtime corpuscle_python LINK_LIBRARIES)
list(FILTER runtime INCLUDE REGEX "^nanobind")
set_target_properties(corpuscle_python ${runtime} PROPERTIES EXCLUDE_FROM_ALL ON)
set_target_properties(corpuscle_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python)
# Debian keeps a part of Python's headers among the system's, which the compiler does not search.
if(Python_INCLUDE_DIRS MATCHES "^/usr/include")
  target_compile_options(${runtime} PUBLIC -idirafter/usr/include)
endif()
target_include_directories(corpuscle_python PRIVATE python)
target_link_libraries(corpuscle_python PRIVATE corpuscle_app)
target_compile_definitions(corpuscle_python PRIVATE CORPUSCLE_VERSION="${PROJECT_VERSION}")
# It shows no symbol but its entry, so that its CUDA runtime and another package's stay apart.
set(exports ${PROJECT_SOURCE_DIR}/python/core/exports.map)
target_link_options(corpuscle_python PRIVATE LINKER:--version-script=${exports},--as-needed)
set_target_properties(corpuscle_python PROPERTIES LINK_DEPENDS ${exports})
corpuscle_unity(corpuscle_python ${sources})
corpuscle_warnings(corpuscle_python)
