traxlab_python_test(labs.CommandsBearOutTheAnswers tests.labs --build $<TARGET_FILE_DIR:traxlab>)
set_tests_properties(labs.CommandsBearOutTheAnswers PROPERTIES SKIP_RETURN_CODE 77)
