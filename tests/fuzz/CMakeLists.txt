file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp targets/*.h)
add_library(countersign_fuzz_targets STATIC ${sources})
target_include_directories(countersign_fuzz_targets PUBLIC .)
target_link_libraries(countersign_fuzz_targets PUBLIC countersign::control countersign::wire fmt::fmt)
set_target_properties(countersign_fuzz_targets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(fuzz-replay Replay.cpp)
target_link_libraries(fuzz-replay PRIVATE countersign_fuzz_targets)
file(GLOB folders CONFIGURE_DEPENDS inputs/*)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME target)
    add_test(NAME fuzz/${target} COMMAND fuzz-replay "${folder}")
endforeach()

# Any compiler checks the entry points, but only clang has the library that calls them.
add_library(countersign_fuzz_entry OBJECT LibFuzzer.cpp)
target_link_libraries(countersign_fuzz_entry PUBLIC countersign_fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE countersign_fuzz_entry)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
