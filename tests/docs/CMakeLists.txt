traxlab_python_test(docs.CommandsAndLinksWork tests.docs --build $<TARGET_FILE_DIR:traxlab>)
traxlab_python_test(docs.PlantedMistakesAreFound
                    tests.docs.planted_test $<TARGET_FILE_DIR:traxlab>)
