# Writes OUTPUT, a C++ file that holds FILES. They become arrays of numbers, because MSVC limits
# the length of a string literal.
cmake_minimum_required(VERSION 3.25)
string(REPEAT "[0-9a-f]" 64 one_line)
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER "file${name}" array)
  string(REGEX REPLACE "_+" "_" array ${array})
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(${one_line})" "\\1\n" digits "${digits}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," numbers "${digits}")
  string(APPEND arrays "static const std::uint8_t ${array}[] = {\n${numbers}};\n")
  string(APPEND rows "        {\"${name}\", ${array}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"formats/blend/exporter_sources.hpp\"

${arrays}
std::vector<sinew::blend::SourceFile> sinew::blend::exporter_sources() {
    return {\n${rows}    };
}
")
