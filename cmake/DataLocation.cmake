# traxlab_data_location(FOLDER) makes the library traxlab_data_location, which tells a program where
# traxlab's data is: the source tree in traxlab's own build, and share/traxlab in the build of a
# project that uses the installed package.
function(traxlab_data_location folder)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/traxlab_data_location.cc)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
namespace traxlab {
const char* data_location() { return R"path(@folder@)path"; }
}  // namespace traxlab
]])
  add_library(traxlab_data_location STATIC ${source})
  target_compile_features(traxlab_data_location PRIVATE cxx_std_11)
endfunction()
