traxlab_library(bottleneck SOURCES bottleneck.cc PUBLIC traxlab::config PRIVATE traxlab::cost)
traxlab_library(advice SOURCES advise.cc remarks.cc PUBLIC traxlab::app
  PRIVATE traxlab::bottleneck traxlab::elf)
