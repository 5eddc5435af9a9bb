# corpuscle::engine, the library for other programs. It takes what it needs from the modules' archives
# and shows none of it, so that its users need only its headers.
set(modules corpuscle_base corpuscle_compute corpuscle_data corpuscle_io corpuscle_molecule
            corpuscle_neighbours corpuscle_surface)
add_library(corpuscle_engine SHARED library/particles.cpp library/surface.cpp)
if(CORPUSCLE_CUDA)
  list(APPEND modules corpuscle_cuda)
  target_compile_definitions(corpuscle_engine PRIVATE CORPUSCLE_WITH_CUDA)
endif()

file(GLOB headers CONFIGURE_DEPENDS library/include/corpuscle/*.hpp)
target_sources(corpuscle_engine PUBLIC FILE_SET HEADERS BASE_DIRS library/include FILES ${headers})
target_compile_features(corpuscle_engine PUBLIC cxx_std_17)
target_link_libraries(corpuscle_engine PRIVATE ${modules})
set(exports ${PROJECT_SOURCE_DIR}/library/exports.map)
target_link_options(corpuscle_engine PRIVATE LINKER:--version-script=${exports},--as-needed)
# Source that uses the headers goes on compiling, but a minor version may add members to a struct.
set_target_properties(corpuscle_engine PROPERTIES
  EXPORT_NAME engine LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
corpuscle_warnings(corpuscle_engine)

# The example is a project of its own. This tells clang-tidy and editors how it compiles.
add_library(corpuscle_example OBJECT EXCLUDE_FROM_ALL examples/surface/surface.cpp)
target_link_libraries(corpuscle_example PRIVATE corpuscle_engine)
corpuscle_warnings(corpuscle_example)
