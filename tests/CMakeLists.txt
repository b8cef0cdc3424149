# Tests gain nothing from optimisation, and compile in half the time without it.
set(CMAKE_CXX_FLAGS_RELEASE "-O0")
string(APPEND CMAKE_CXX_FLAGS_DEBUG " -O0")
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.8)
    # Its QTRY_ macros narrow their own timeout.
    add_compile_options(-Wno-conversion)
endif()
add_library(countersign_test_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(countersign_test_precompiled PRIVATE Qt6::Test)
target_precompile_headers(countersign_test_precompiled PRIVATE
    <QTest> <algorithm> <chrono> <filesystem> <functional> <map> <memory> <set> <span> <thread> <variant>)
set(COUNTERSIGN_PRECOMPILED countersign_test_precompiled)

countersign_module(support USES postgres control ledger wire PUBLIC Qt6::Test PRIVATE tomlplusplus::tomlplusplus)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/tests/source" SYMBOLIC)

# countersign_tests(FOLDER library...)
#
# Makes the program FOLDER-tests, and one CTest entry for each class in a file named *Test.cpp below FOLDER.
function(countersign_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    set(target ${folder}-tests)
    add_executable(${target} ${sources})
    target_link_libraries(${target} PRIVATE countersign::support fmt::fmt ${ARGN})
    set_target_properties(${target} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    # Otherwise moc does not run again when a file is added.
    file(REMOVE "${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp")
    countersign_compile_by_folder(${target})

    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM class)
        add_test(NAME ${folder}/${class} COMMAND ${COUNTERSIGN_TEST_LAUNCHER} $<TARGET_FILE:${target}> ${class})
        set_tests_properties(${folder}/${class} PROPERTIES TIMEOUT ${COUNTERSIGN_TEST_TIMEOUT})
    endforeach()
endfunction()

add_executable(history-bench bench/history/Generate.cpp bench/history/main.cpp)
target_link_libraries(history-bench PRIVATE countersign::control countersign::ledger fmt::fmt)
# Unoptimised, its copies of templates would replace those of the libraries that it times.
target_compile_options(history-bench PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(history-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_subdirectory(fuzz)

countersign_tests(platform)

countersign_tests(approval countersign::keychain countersign::ledger countersign::control countersign::report)

countersign_tests(analysis countersign::review tomlplusplus::tomlplusplus)

countersign_tests(gate countersign::server Asio::Asio PkgConfig::Pq tomlplusplus::tomlplusplus)

countersign_tests(tools countersign::run countersign::doctor countersign::setup countersign::agent PkgConfig::Pq)

# These measure a program's memory, to which AddressSanitizer would add all that it has freed.
set_tests_properties(gate/StreamingTest tools/McpClientsTest PROPERTIES ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=0)

# <QTest> is a different header once Qt Widgets is linked.
add_library(countersign_ui_test_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(countersign_ui_test_precompiled PRIVATE Qt6::Test Qt6::DBus Qt6::Widgets Qt6::Network)
target_precompile_headers(countersign_ui_test_precompiled PRIVATE
    <QAbstractItemView> <QTest> <algorithm> <chrono> <filesystem> <functional> <map> <memory> <set> <variant>)
block()
    set(COUNTERSIGN_PRECOMPILED countersign_ui_test_precompiled)
    countersign_tests(ui countersign::ui Qt6::Network PkgConfig::Pq)
endblock()

# Builds the programs that a folder's tests run along with those tests.
function(countersign_tests_run folder)
    foreach(program IN LISTS ARGN)
        if(TARGET ${folder}-tests AND TARGET ${program})
            add_dependencies(${folder}-tests ${program})
        endif()
    endforeach()
endfunction()

countersign_tests_run(gate countersign-gate countersign)
countersign_tests_run(tools countersign-gate countersign)
countersign_tests_run(ui countersign-gate countersign countersign-console)

include(faults/faults.cmake)

add_test(NAME package/Install
    COMMAND ${COUNTERSIGN_TEST_LAUNCHER} "${CMAKE_CURRENT_SOURCE_DIR}/package/prefix" "${PROJECT_BINARY_DIR}")
set_tests_properties(package/Install PROPERTIES TIMEOUT ${COUNTERSIGN_TEST_TIMEOUT})
