if(NOT SINEW_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)

# The runtime is exported apart, so that a game can load it without the tools' libraries.
install(TARGETS sinew_runtime EXPORT sinewRuntimeTargets)
install(EXPORT sinewRuntimeTargets NAMESPACE sinew:: DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/sinewConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/sinewConfig.cmake ${PROJECT_BINARY_DIR}/sinewConfigVersion.cmake
        DESTINATION ${package_dir})

if(SINEW_RUNTIME_ONLY)
  install(DIRECTORY include/sinew/runtime DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sinew)
  install(FILES include/sinew/version.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sinew)
else()
  install(TARGETS sinew EXPORT sinewTargets)
  install(TARGETS sinew_cli EXPORT sinewCliTargets)
  install(EXPORT sinewCliTargets NAMESPACE sinew:: DESTINATION ${package_dir})
  install(DIRECTORY include/sinew TYPE INCLUDE)
  install(EXPORT sinewTargets NAMESPACE sinew:: DESTINATION ${package_dir})
  file(CONFIGURE OUTPUT sinewOptions.cmake CONTENT [[
set(sinew_with_THREADS @SINEW_THREADS@)
set(sinew_with_DRACO @SINEW_DRACO@)
set(sinew_with_TIFF @SINEW_TIFF@)
set(sinew_with_WEBP @SINEW_WEBP@)
set(sinew_with_FONTS @SINEW_FONTS@)
set(sinew_with_BLENDER @SINEW_BLENDER@)
]])
  install(FILES cmake/Dependencies.cmake cmake/SinewConvert.cmake
                ${PROJECT_BINARY_DIR}/sinewOptions.cmake DESTINATION ${package_dir})
  install(DIRECTORY docs TYPE DOC)
  install(FILES README.md TYPE DOC)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()
