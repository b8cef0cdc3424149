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

countersign_program(countersign cli countersign::setup countersign::agent countersign::run countersign::standalone fmt::fmt CLI11::CLI11)
