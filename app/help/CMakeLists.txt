# Each shell finds its script by name. `traxlab completion` reads the copies among the data.
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES traxlab.bash traxlab.fish traxlab.zsh DESTINATION ${TRAXLAB_DATADIR}/app/help)
install(FILES traxlab.bash DESTINATION ${share}/bash-completion/completions RENAME traxlab)
install(FILES traxlab.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh looks in site-functions only under /usr/local.
install(CODE "
  set(functions site-functions)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
    set(functions vendor-completions)
  endif()")
install(FILES traxlab.zsh DESTINATION ${share}/zsh/\${functions} RENAME _traxlab)

# The command writes its own manual pages.
set(pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
add_custom_command(OUTPUT ${pages}/traxlab.1.gz DEPENDS traxlab VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${pages}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${pages}
  COMMAND traxlab --manual-pages ${pages}
  COMMAND gzip --best --no-name --recursive ${pages}
  COMMENT "Writing the manual pages")
add_custom_target(manual_pages ALL DEPENDS ${pages}/traxlab.1.gz)
install(DIRECTORY ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR} OPTIONAL)
