# Each layer may use only those before it.
add_subdirectory(platform)
add_subdirectory(approval)
add_subdirectory(analysis)
add_subdirectory(gate)
add_subdirectory(tools)
