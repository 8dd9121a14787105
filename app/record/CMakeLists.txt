traxlab_library(record
  SOURCES bottleneck.cc json_fields.cc pass_tables.cc record.cc record_json.cc statistics_json.cc
          summary.cc
  PUBLIC traxlab::config traxlab::console traxlab::cost traxlab::elf traxlab::sim traxlab::toolchain)
