# Not libsinew.so, which `-lsinew` would take in place of the C++ library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sinew_c SHARED ${sources})
add_library(sinew::c ALIAS sinew_c)
sinew_unity_build(sinew_c)
set_target_properties(sinew_c PROPERTIES EXPORT_NAME c SOVERSION 1 DEFINE_SYMBOL SINEW_C_EXPORTS
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(sinew_c PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(sinew_c PRIVATE sinew::sinew)
if(APPLE)
  target_link_options(sinew_c PRIVATE "LINKER:-exported_symbol,_sinew_*")
elseif(NOT WIN32)
  target_link_options(sinew_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()

if(SINEW_INSTALL)
  # Optional, so that a build of the program alone can still be installed.
  install(TARGETS sinew_c EXPORT sinewCTargets OPTIONAL)
  install(EXPORT sinewCTargets NAMESPACE sinew:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)
  install(FILES sinew.h TYPE INCLUDE)
  # Paths go from the file's own folder, so that an installation can be moved.
  file(RELATIVE_PATH include_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(sinew.pc.in sinew.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
