find_file(TRAXLAB_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which is copied into every page")
traxlab_library(page SOURCES page.cc PUBLIC traxlab::support)
target_compile_definitions(traxlab_page PRIVATE "TRAXLAB_CHART_JS=\"${TRAXLAB_CHART_JS}\"")

# The scripts and stylesheets of every page, wherever they lie under app/.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/app DESTINATION ${CMAKE_INSTALL_DATADIR}/traxlab
        FILES_MATCHING PATTERN "*.js" PATTERN "*.css" PATTERN studio EXCLUDE)
