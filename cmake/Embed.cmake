# countersign_embed(TARGET FOLDER)
#
# Compiles the text files of resources/FOLDER into TARGET. With FOLDER `sql/catalog`, the file `row_counts.sql`
# becomes the string_view `countersign::embedded::catalog::rowCounts` in the header "embedded/catalog.h".
function(countersign_embed target folder)
    cmake_path(GET folder FILENAME group)
    file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/${folder}/*")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

    set(header "#pragma once\n#include <string_view>\nnamespace countersign::embedded::${group} {\n")
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        while(name MATCHES "^([^_]*)_(.)(.*)$")
            string(TOUPPER "${CMAKE_MATCH_2}" initial)
            set(name "${CMAKE_MATCH_1}${initial}${CMAKE_MATCH_3}")
        endwhile()
        file(READ "${file}" text)
        string(APPEND header "inline constexpr std::string_view ${name} = R\"embedded(${text})embedded\";\n")
    endforeach()
    string(APPEND header "}\n")

    set(root "${PROJECT_BINARY_DIR}/generated/${target}")
    file(CONFIGURE OUTPUT "${root}/embedded/${group}.h" CONTENT "@header@" @ONLY)
    target_include_directories(${target} PRIVATE "${root}")
endfunction()
