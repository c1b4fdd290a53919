# The components are `runtime`, `sinew`, `c`, and `cli` with sinew_convert(). Naming none gives all
# that is installed but `c`, and naming some spares a project the libraries that the others need.
include(CMakeFindDependencyMacro)
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/sinewCliTargets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/sinewCliTargets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/SinewConvert.cmake)
endif()

if("c" IN_LIST sinew_FIND_COMPONENTS)
  include(${CMAKE_CURRENT_LIST_DIR}/sinewCTargets.cmake OPTIONAL)
endif()

if(NOT "${sinew_FIND_COMPONENTS}" MATCHES "^(c|cli|c;cli|cli;c)$")
  find_dependency(hwy)
  include(${CMAKE_CURRENT_LIST_DIR}/sinewRuntimeTargets.cmake)
endif()

if((NOT sinew_FIND_COMPONENTS OR "sinew" IN_LIST sinew_FIND_COMPONENTS)
   AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/sinewTargets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/sinewOptions.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/sinewTargets.cmake)
endif()

foreach(sinew_component IN LISTS sinew_FIND_COMPONENTS)
  if(TARGET sinew::${sinew_component})
    set(sinew_${sinew_component}_FOUND TRUE)
  elseif(sinew_FIND_REQUIRED_${sinew_component})
    set(sinew_FOUND FALSE)
    set(sinew_NOT_FOUND_MESSAGE "This installation has no component ${sinew_component}.")
  endif()
endforeach()
