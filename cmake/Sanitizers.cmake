set(COUNTERSIGN_SANITIZERS "" CACHE STRING "What to build with, as -fsanitize= takes it. The presets set this")

set(COUNTERSIGN_TEST_TIMEOUT 900)

if(COUNTERSIGN_SANITIZERS)
    set(COUNTERSIGN_TEST_TIMEOUT 3600)
    add_compile_options(-fsanitize=${COUNTERSIGN_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${COUNTERSIGN_SANITIZERS})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # ThreadSanitizer cannot see Asio's fences, which may add a report but never hides one.
        add_compile_options(-Wno-tsan)
        # As a shared library beside AddressSanitizer's, the runtime of UndefinedBehaviorSanitizer ignores log_path.
        add_link_options(-static-libasan -static-libubsan)
    endif()
    set(COUNTERSIGN_TEST_LAUNCHER "${PROJECT_SOURCE_DIR}/tests/sanitizers/watch")
endif()
