if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Under -fPIC, a function that another library might replace is never inlined.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -fno-semantic-interposition -ffunction-sections -fdata-sections")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Qt demands -fPIC of its users, and a shared precompiled header demands the same flags of everyone.
add_compile_options(-fPIC -fstack-protector-strong)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-pie LINKER:-z,relro,-z,now,--gc-sections)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The first two misfire inside the standard library when g++ 12 optimises, and the third in unity builds.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-subobject-linkage)
endif()

include(Sanitizers)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache passes over anything that uses a precompiled header unless it is allowed this sloppiness.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE_PROGRAM}")
endif()

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(countersign_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_precompile_headers(countersign_precompiled PRIVATE
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span>
    <sstream> <string> <thread> <unordered_map> <variant> <vector>)
set(COUNTERSIGN_PRECOMPILED countersign_precompiled)
