# The C++ is portable, so that other compilers and clang-tidy can check it.
add_library(sinew_js OBJECT EXCLUDE_FROM_ALL module/call.cpp module/jobs.cpp module/options.cpp)
sinew_unity_build(sinew_js)
target_link_libraries(sinew_js PUBLIC sinew::sinew nlohmann_json::nlohmann_json)
if(NOT EMSCRIPTEN)
  return()
endif()

# Most of the time goes in a few layers. The others inline only the smallest functions, which makes
# them an eighth smaller.
get_directory_property(layers DIRECTORY ${PROJECT_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^sinew_")
list(FILTER layers EXCLUDE REGEX "_(addon|base|model|io|image|pose|geometry|weights_tools|check_diff)$")
foreach(layer sinew_js ${layers})
  target_compile_options(${layer} PRIVATE
    "SHELL:-mllvm -inline-threshold=15" "SHELL:-mllvm -inlinehint-threshold=25")
endforeach()

add_executable(sinew_wasm)
target_link_libraries(sinew_wasm PRIVATE sinew_js)
set_target_properties(sinew_wasm PROPERTIES OUTPUT_NAME sinew RUNTIME_OUTPUT_DIRECTORY .)
target_link_options(sinew_wasm PRIVATE LINKER:--strip-all,--compress-relocations
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0
  # With no code for Node, no bundler meets its modules. src/instance.ts reads the file there.
  -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=wasmBinary,locateFile,printErr
  # As much stack as on Linux, which the limit on nesting assumes.
  -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sALLOW_TABLE_GROWTH
  -sEXPORTED_FUNCTIONS=_sinew_call,_sinew_release,_malloc,_free
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,UTF8ToString,addFunction,stringToNewUTF8)

# conda-forge's Binaryen is too old for Emscripten to run, but it can work on the result.
find_program(SINEW_WASM_OPT wasm-opt REQUIRED)
add_custom_command(TARGET sinew_wasm POST_BUILD
  COMMAND ${SINEW_WASM_OPT} -Os sinew.wasm -o sinew.wasm --enable-simd --enable-exception-handling
          --enable-bulk-memory --enable-nontrapping-float-to-int --enable-multivalue
          --enable-reference-types VERBATIM)
