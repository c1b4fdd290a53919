include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)

install(TARGETS sinew sinew_runtime EXPORT sinewTargets)
install(TARGETS sinew_cli)
install(DIRECTORY include/sinew TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT sinewTargets NAMESPACE sinew:: DESTINATION ${package_dir})

write_basic_package_version_file(${PROJECT_BINARY_DIR}/sinewConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/sinewConfig.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/sinewConfigVersion.cmake
        DESTINATION ${package_dir})
