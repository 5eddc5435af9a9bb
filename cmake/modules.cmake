function(corpuscle_warnings target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${CORPUSCLE_WERROR})
endfunction()

# Compiles the files of each folder as one, so that the headers that they share are read once.
# Their private names must therefore differ.
function(corpuscle_unity target)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CORPUSCLE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# corpuscle_module(engine/io PUBLIC ... PRIVATE ...) makes the library corpuscle_io from a folder.
# Each module has an include root that holds only itself, so "io/formats.hpp" is found only by those
# that link corpuscle_io, and an include that points the wrong way does not compile.
function(corpuscle_module folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  # The server takes longest to compile. If it started last, the other cores would wait for it.
  set(slowest ${sources})
  list(FILTER slowest INCLUDE REGEX "/app/serve/")
  list(PREPEND sources ${slowest})
  list(REMOVE_DUPLICATES sources)
  add_library(corpuscle_${name} STATIC ${sources})

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${name} SYMBOLIC)
  target_include_directories(corpuscle_${name} PUBLIC ${root})
  target_link_libraries(corpuscle_${name} ${ARGN})
  corpuscle_warnings(corpuscle_${name})
  # They also go into the library and the Python module. The flag lets functions be inlined even so.
  set_target_properties(corpuscle_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(corpuscle_${name} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  if(name STREQUAL cuda) # whose other files the library takes one by one
    list(FILTER sources INCLUDE REGEX "/cuda/analysis/")
  endif()
  corpuscle_unity(corpuscle_${name} ${sources})
endfunction()
