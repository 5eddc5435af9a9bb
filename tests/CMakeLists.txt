find_package(Catch2 3 REQUIRED)
find_package(chemfiles REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Embedded, so that the tests can be carried to a machine without the checkout.
file(GLOB kept CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} format1/*)
set(kept_source ${CMAKE_CURRENT_BINARY_DIR}/kept_files.cpp)
corpuscle_embed(${kept_source} ${kept})
set_source_files_properties(${kept_source} PROPERTIES COMPILE_DEFINITIONS all_assets=kept_files)

add_executable(corpuscle_tests ${sources} ${kept_source})
target_include_directories(corpuscle_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(corpuscle_tests PRIVATE
  corpuscle_app Catch2::Catch2WithMain chemfiles HighFive::HighFive LibArchive::LibArchive
  OpenMP::OpenMP_CXX OpenSSL::Crypto)
# The library's own code, so that the tests stay one file. packaging/check.sh tries it as installed.
target_sources(corpuscle_tests PRIVATE $<TARGET_OBJECTS:corpuscle_engine>)
set_source_files_properties(library/library_test.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/library/include)
# Tests spend their time in the product, so they are compiled for a quick build.
target_compile_options(corpuscle_tests PRIVATE -O1)
target_compile_definitions(corpuscle_tests PRIVATE
  CORPUSCLE_LAUNCHER="$<$<BOOL:${CORPUSCLE_MPI}>:${MPIEXEC_EXECUTABLE}>")
corpuscle_unity(corpuscle_tests ${sources})
corpuscle_warnings(corpuscle_tests)
add_dependencies(corpuscle_tests corpuscle)

# Nothing runs this. It links only as long as the jobs, and all beneath them, need no OpenGL.
file(CONFIGURE OUTPUT without_opengl.cpp CONTENT "int main() {}\n")
add_executable(corpuscle_without_opengl ${CMAKE_CURRENT_BINARY_DIR}/without_opengl.cpp)
target_link_libraries(corpuscle_without_opengl PRIVATE corpuscle_jobs)
foreach(module IN ITEMS jobs scene pipeline)
  target_link_libraries(corpuscle_without_opengl PRIVATE $<TARGET_OBJECTS:corpuscle_${module}>)
endforeach()
add_dependencies(corpuscle_tests corpuscle_without_opengl)

add_test(NAME corpuscle_tests COMMAND corpuscle_tests)
add_test(NAME environment_scripts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/environment_test.sh)
