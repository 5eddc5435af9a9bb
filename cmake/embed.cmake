# corpuscle_embed(OUTPUT ITEM...) writes the source file that defines base/assets.hpp.
# An item is a path within the project, which is also its name, or NAME=ABSOLUTE_PATH.
function(corpuscle_embed output)
  set(index 0)
  foreach(item IN LISTS ARGN)
    set(name ${item})
    set(path ${PROJECT_SOURCE_DIR}/${item})
    if(item MATCHES "^([^=]+)=(.+)$")
      set(name ${CMAKE_MATCH_1})
      set(path ${CMAKE_MATCH_2})
    endif()
    set(begin corpuscle_asset_${index})
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n${begin}: .incbin \"${path}\"\n${begin}_end:\n.popsection)\");\n"
      "extern \"C\" const char ${begin}[], ${begin}_end[];\n")
    string(APPEND entries "      {\"${name}\", {${begin}, ${begin}_end}},\n")
    list(APPEND paths ${path})
    math(EXPR index "${index} + 1")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "base/assets.hpp"
@blobs@
std::span<const corpuscle::Asset> corpuscle::all_assets() {
  static const Asset assets[] = {
@entries@  };
  return assets;
}
]])
  # ccache cannot see what .incbin reads, and leaves such files to the compiler.
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
