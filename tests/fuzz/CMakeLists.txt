add_library(traxlab_fuzz_targets STATIC
  chip_targets.cc material_targets.cc mutate.cc scene_targets.cc studio_targets.cc
  study_targets.cc target.cc ../compiler/mdl/well_formed.cc)
target_link_libraries(traxlab_fuzz_targets
  PUBLIC traxlab::support
  PRIVATE traxlab::compare traxlab::distill traxlab::frame traxlab::gdb traxlab::optimize
          traxlab::run traxlab::studio_document traxlab_test_support)
target_compile_options(traxlab_fuzz_targets PRIVATE -O0)

traxlab_test(fuzz SOURCES replay_test.cc LIBRARIES traxlab_fuzz_targets)

# Every build compiles it, and that of scripts/sanitize links it.
add_library(traxlab_fuzzer_main OBJECT fuzzer.cc)
target_link_libraries(traxlab_fuzzer_main PUBLIC traxlab_fuzz_targets)
if(TRAXLAB_SANITIZE MATCHES fuzzer-no-link)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE traxlab_fuzzer_main)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
