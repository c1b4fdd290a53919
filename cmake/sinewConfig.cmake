# The components are `runtime` and `sinew`. Naming none gives all that is installed.
include(CMakeFindDependencyMacro)
find_dependency(hwy)
include(${CMAKE_CURRENT_LIST_DIR}/sinewRuntimeTargets.cmake)

if(NOT "${sinew_FIND_COMPONENTS}" STREQUAL "runtime"
   AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/sinewTargets.cmake)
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
