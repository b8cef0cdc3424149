# The Debian package, which CPack makes of all that is installed.
set(COUNTERSIGN_MAINTAINER "The Countersign authors <maintainers@countersign.invalid>"
    CACHE STRING "The Debian package's maintainer, as Name <address>")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(debian/changelog.in changelog @ONLY)
install_compressed("${CMAKE_CURRENT_BINARY_DIR}/changelog" "${documents}")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME countersign)
set(CPACK_PACKAGE_CONTACT "${COUNTERSIGN_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "gate that holds AI agents' risky SQL until a person signs")
set(CPACK_PACKAGE_DESCRIPTION_FILE "${CMAKE_CURRENT_SOURCE_DIR}/debian/description")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/debian/")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
    ca-certificates
    libsecret-1-0 # QtKeychain loads it while running.
    passwd # Set-up adds the operator to the group with its gpasswd.
    procps # The unit reloads with its kill.
    qt6-qpa-plugins
    "systemd | systemd-standalone-sysusers | systemd-sysusers"
    "systemd | systemd-standalone-tmpfiles | systemd-tmpfiles")
# The twin needs the target's version of PostgreSQL, which may not be Debian's, and the gate works without a twin.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "postgresql, openssh-client, qt6-wayland")
# A desktop brings its own keychain, and a server needs none.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gnome-keyring)

include(CPack)
