countersign_tests(faults PkgConfig::Pq)
countersign_tests_run(faults countersign-gate countersign-console)
# Qt Test's own limit, five minutes, is too near for a sanitized build on a busy machine.
set_tests_properties(faults/StormTest PROPERTIES ENVIRONMENT QTEST_FUNCTION_TIMEOUT=900000)

# What is preloaded into the gate must not be a part of the program that tests it.
get_target_property(faultSources faults-tests SOURCES)
list(FILTER faultSources EXCLUDE REGEX "/Preload\\.cpp$")
set_target_properties(faults-tests PROPERTIES SOURCES "${faultSources}")

add_library(faults-preload MODULE faults/preload/Preload.cpp)
set_target_properties(faults-preload PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
# It can be called before a sanitizer's runtime is ready.
target_compile_options(faults-preload PRIVATE -fno-sanitize=all)
target_link_options(faults-preload PRIVATE -fno-sanitize=all)
target_link_libraries(faults-preload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(faults-tests faults-preload)
