traxlab_library(advice SOURCES advise.cc remarks.cc PUBLIC traxlab::workload PRIVATE traxlab::elf)
