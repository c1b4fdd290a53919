# sinew_convert(OUTPUT <file> INPUTS <file>... [OPTIONS <argument>...] [TARGET <name>])
#
# Adds a rule that runs `sinew convert`, and runs it again when any file that it read has changed.
# OUTPUT is relative to the build folder and INPUTS to the source folder. TARGET names a target that
# is part of `all`; without it, make one of your own depend on OUTPUT.
function(sinew_convert)
  cmake_parse_arguments(PARSE_ARGV 0 asset "" "OUTPUT;TARGET" "INPUTS;OPTIONS")
  if(NOT asset_OUTPUT OR NOT asset_INPUTS OR asset_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "Use sinew_convert(OUTPUT <file> INPUTS <file>... [OPTIONS <argument>...] [TARGET <name>])")
  endif()
  cmake_path(ABSOLUTE_PATH asset_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
  cmake_path(GET asset_OUTPUT PARENT_PATH folder)
  set(inputs)
  foreach(input IN LISTS asset_INPUTS)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    list(APPEND inputs ${input})
  endforeach()

  add_custom_command(OUTPUT ${asset_OUTPUT}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND sinew::cli convert ${inputs} ${asset_OPTIONS} -o ${asset_OUTPUT}
            --depfile ${asset_OUTPUT}.d
    DEPENDS ${inputs} sinew::cli
    DEPFILE ${asset_OUTPUT}.d
    VERBATIM)
  if(asset_TARGET)
    add_custom_target(${asset_TARGET} ALL DEPENDS ${asset_OUTPUT})
  endif()
endfunction()
