add_library(traxlab_systemc INTERFACE)
target_link_libraries(traxlab_systemc INTERFACE PkgConfig::SystemC)
# Debian builds SystemC as C++17, and SystemC checks at link time that its users say the same.
target_compile_definitions(traxlab_systemc INTERFACE SC_CPLUSPLUS=201703L)
traxlab_export(systemc)

add_subdirectory(config)
add_subdirectory(cost)
add_subdirectory(gdb)
add_subdirectory(memory/dram)
add_subdirectory(units)

find_package(hwy REQUIRED)
traxlab_library(sim
  SOURCES
    chip/chip.cc chip/crew.cc chip/engine.cc chip/memory_port.cc chip/simulation.cc
    chip/stopped_chip.cc chip/tm_array.cc chip/tm_group.cc
    core/address_space.cc core/chip_operations.cc core/code.cc core/icaches.cc core/issue_loop.cc
    core/l1_cache.cc core/pipes.cc core/priorities.cc core/run_ahead.cc core/steps.cc core/tally.cc
    core/tm.cc core/tm_issue.cc core/tm_observe.cc core/tm_plug_ins.cc core/tm_traces.cc
    core/profiler.cc core/walker.cc
    memory/global_memory.cc memory/global_registers.cc memory/l2_cache.cc memory/uncore.cc
    memory/zeroed_pages.cc
    observe/statistics.cc observe/timeline_recorder.cc
  PUBLIC traxlab::dram traxlab::isa traxlab::units traxlab_systemc
  PRIVATE Threads::Threads)
# Only Highway's headers are used.
target_include_directories(traxlab_sim SYSTEM PRIVATE
  $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
# One issue loop each for AVX-512 with its vector popcount, AVX2, SSE4 and any processor.
target_compile_definitions(traxlab_sim PRIVATE HWY_WANT_AVX3_DL 
  "HWY_DISABLED_TARGETS=(HWY_AVX3|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(traxlab_sim PRIVATE -mprfchw) # a processor without it ignores it
endif()
# The engine's small functions call each other across files, so it is always compiled as one. The
# issue loop includes itself, and the steps take as long as all the rest.
foreach(target traxlab_sim traxlab_dram traxlab_dram_model)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3>)
endforeach()
if(TRAXLAB_SANITIZE MATCHES fuzzer-no-link)
  # Counting its branches for the fuzzer would only slow the tests.
  target_compile_options(traxlab_sim PRIVATE -fno-sanitize=fuzzer-no-link)
  # clang takes many minutes to instrument so much unrolled vector code.
  set_source_files_properties(core/issue_loop.cc PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-U_GLIBCXX_ASSERTIONS;-Wno-pass-failed")
endif()
set_source_files_properties(core/issue_loop.cc core/steps.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
