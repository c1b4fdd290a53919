# pip builds this, through pyproject.toml.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_sinew NB_SUPPRESS_WARNINGS ${sources})
sinew_unity_build(_sinew)
target_link_libraries(_sinew PRIVATE sinew::sinew)
# Libraries that were found outside the system's folders must be found again on import.
set_target_properties(_sinew PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(_sinew PRIVATE LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _sinew LIBRARY DESTINATION sinew)

nanobind_add_stub(sinew_stub INSTALL_TIME MODULE _sinew OUTPUT sinew/_sinew.pyi PYTHON_PATH sinew)
