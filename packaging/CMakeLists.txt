# What `cmake --install` installs. The target `installable` builds all of it.
include(GNUInstallDirs)
find_program(GZIP_PROGRAM gzip REQUIRED)
find_program(AWK_PROGRAM awk REQUIRED)
set(data "${CMAKE_INSTALL_DATADIR}")
set(documents "${data}/doc/countersign")

# install_compressed(FILE FOLDER)
function(install_compressed file folder)
    cmake_path(GET file FILENAME name)
    cmake_path(ABSOLUTE_PATH file)
    add_custom_command(OUTPUT ${name}.gz DEPENDS "${file}" VERBATIM
        COMMAND "${GZIP_PROGRAM}" --best --no-name --stdout "${file}" > ${name}.gz)
    target_sources(installable PRIVATE ${name}.gz)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.gz" DESTINATION "${folder}")
endfunction()

set(programs countersign countersign-gate countersign-console)
add_custom_target(installable ALL)
add_dependencies(installable ${programs})
install(TARGETS ${programs})

set(described "${CMAKE_CURRENT_BINARY_DIR}/countersign")
add_custom_command(OUTPUT countersign.1 countersign.bash countersign.fish countersign.zsh
    COMMAND describe-commands DEPENDS describe-commands)
install(FILES "${described}.bash" DESTINATION "${data}/bash-completion/completions" RENAME countersign)
install(FILES "${described}.fish" DESTINATION "${data}/fish/vendor_completions.d")
# Debian's zsh looks in one folder below /usr, and in another below /usr/local.
install(CODE "
    set(zshFolder site-functions)
    if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
        set(zshFolder vendor-completions)
    endif()")
install(FILES "${described}.zsh" DESTINATION "${data}/zsh/\${zshFolder}" RENAME _countersign)
foreach(page IN ITEMS "${described}.1" man/countersign-gate.1 man/countersign-console.1)
    install_compressed("${page}" "${CMAKE_INSTALL_MANDIR}/man1")
endforeach()
set(configuration "${CMAKE_CURRENT_SOURCE_DIR}/man/configuration.awk" "${PROJECT_SOURCE_DIR}/docs/configuration.md")
add_custom_command(OUTPUT countersign-gate.toml.5 DEPENDS ${configuration} VERBATIM
    COMMAND "${AWK_PROGRAM}" -f ${configuration} > countersign-gate.toml.5)
install_compressed("${CMAKE_CURRENT_BINARY_DIR}/countersign-gate.toml.5" "${CMAKE_INSTALL_MANDIR}/man5")

install(FILES desktop/countersign-console.desktop DESTINATION "${data}/applications")
install(FILES desktop/invalid.countersign.console.metainfo.xml DESTINATION "${data}/metainfo")
install(FILES ../resources/icons/countersign.png DESTINATION "${data}/icons/hicolor/128x128/apps")
install(FILES ../resources/icons/countersign.svg DESTINATION "${data}/icons/hicolor/scalable/apps")

# As in the source tree, so that the links between them work.
install(FILES ../README.md DESTINATION "${documents}")
install(DIRECTORY ../docs DESTINATION "${documents}")
install(FILES ../LICENSE DESTINATION "${documents}" RENAME copyright)

# systemd looks in lib on every architecture.
install(FILES systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME countersign.conf)
install(FILES systemd/tmpfiles.conf DESTINATION lib/tmpfiles.d RENAME countersign.conf)
# The unit names the gate's full path, and the prefix is known only when installing.
install(FILES systemd/countersign-gate.service DESTINATION lib/systemd/system)
install(CODE "
    set(programs \"${CMAKE_INSTALL_BINDIR}\")
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
    cmake_path(ABSOLUTE_PATH programs BASE_DIRECTORY \"\${prefix}\")
    configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/systemd/countersign-gate.service\"
        \"\$ENV{DESTDIR}\${prefix}/lib/systemd/system\" @ONLY NO_SOURCE_PERMISSIONS)")

include(debian/Package.cmake)
