function(countersign_program name folder)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${ARGN})
    target_compile_definitions(${name} PRIVATE COUNTERSIGN_VERSION="${PROJECT_VERSION}")
    countersign_compile_by_folder(${name})
endfunction()

countersign_program(countersign-gate gate countersign::server spdlog::spdlog CLI11::CLI11)

countersign_program(countersign-console console countersign::ui)
qt_add_resources(countersign-console icons PREFIX /
    BASE "${PROJECT_SOURCE_DIR}/resources" FILES "${PROJECT_SOURCE_DIR}/resources/icons/countersign.png")

# The commands are a library, so that the manual page and the completions can be made from their definitions.
file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
list(FILTER commands EXCLUDE REGEX "/main\\.cpp$")
add_library(countersign_commands STATIC ${commands})
target_link_libraries(countersign_commands PUBLIC
    countersign::setup countersign::doctor countersign::agent countersign::run countersign::standalone
    fmt::fmt CLI11::CLI11)
target_compile_definitions(countersign_commands PRIVATE COUNTERSIGN_VERSION="${PROJECT_VERSION}")
countersign_compile_by_folder(countersign_commands)

add_executable(countersign cli/main.cpp)
target_link_libraries(countersign PRIVATE countersign_commands)

countersign_program(describe-commands manual countersign_commands)
countersign_embed(describe-commands manual)
set_target_properties(describe-commands PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
